"""FAISS search of the one descriptor space that all routes share."""

import faiss
import numpy as np

# Up to here an exact search costs less than a frame's other stages.
EXACT_UP_TO = 2000
SIGN_SHORTLIST = 400


class DescriptorIndex:
    """Nearest neighbours by Euclidean distance. Needs no training, so it is built at start-up.

    A large collection is first narrowed by the signs of the descriptors, one bit a dimension.
    """

    def __init__(self, descriptors: np.ndarray) -> None:
        faiss.omp_set_num_threads(1)
        count, dimensions = descriptors.shape
        self._exact = faiss.IndexScalarQuantizer(dimensions, faiss.ScalarQuantizer.QT_fp16)
        self._exact.add_sa_codes(descriptors.astype("<f2", copy=False).view(np.uint8))
        self._signs = None
        if count > EXACT_UP_TO:
            self._centre = descriptors[:: count // 1000].mean(axis=0, dtype=np.float32)
            codes = np.vstack([self._code(part) for part in np.array_split(descriptors, 32)])
            self._signs = faiss.IndexBinaryFlat(8 * codes.shape[1])
            self._signs.add(codes)

    def vectors(self, entries: np.ndarray) -> np.ndarray:
        return self._exact.reconstruct_batch(entries)

    def nearest(
        self, descriptor: np.ndarray, count: int, span: np.ndarray | None = None
    ) -> np.ndarray:
        """`span` limits the search to the entries from its first number up to its second."""
        query = descriptor[None].astype(np.float32)
        first, end = (0, self._exact.ntotal) if span is None else map(int, span)
        only = faiss.SearchParameters(sel=faiss.IDSelectorRange(first, end))
        options = {} if span is None else {"params": only}
        if self._signs is None:
            return self._exact.search(query, min(count, end - first), **options)[1][0]
        likely = self._signs.search(self._code(query), SIGN_SHORTLIST, **options)[1][0]
        likely = likely[likely >= 0]
        return likely[faiss.knn(query, self.vectors(likely), min(count, len(likely)))[1][0]]

    def _code(self, descriptors: np.ndarray) -> np.ndarray:
        return np.packbits(descriptors > self._centre, axis=1)

"""FAISS search of the one descriptor space that all routes share."""

import faiss
import numpy as np

# Up to here an exact search costs much less than a frame's other stages.
EXACT_UP_TO = 1000
SIGN_SHORTLIST = 120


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
        self, queries: np.ndarray, count: int, among: np.ndarray | None = None
    ) -> np.ndarray:
        """The entries nearest to a descriptor, or to any of its variants, the nearest first."""
        queries = np.atleast_2d(queries).astype(np.float32, copy=False)
        options = {}
        if among is not None:
            only = faiss.IDSelectorBatch(among)
            options["params"] = faiss.SearchParameters(sel=only)
        if self._signs is None:
            distances, found = self._exact.search(queries, count, **options)
        else:
            likely = self._signs.search(self._code(queries), SIGN_SHORTLIST, **options)[1]
            likely = np.unique(likely[likely >= 0])
            distances, places = faiss.knn(queries, self.vectors(likely), min(count, len(likely)))
            found = likely[places]
        # Variants differ in length, which must not favour the shorter.
        distances -= np.einsum("ij,ij->i", queries, queries)[:, None]
        ranked = found.ravel()[np.argsort(distances, axis=None)].tolist()
        return np.array([entry for entry in dict.fromkeys(ranked) if entry >= 0][:count])

    def _code(self, descriptors: np.ndarray) -> np.ndarray:
        return np.packbits(descriptors > self._centre, axis=1)

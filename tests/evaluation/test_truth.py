import numpy as np
import pytest

from intoer_nav.errors import UserError
from intoer_nav.evaluation.truth import read_truth


def table(tmp_path, text, encoding="utf-8"):
    (tmp_path / "truth.csv").write_bytes(text.encode(encoding))
    return read_truth(tmp_path / "truth.csv", last_frame=2000)


def matches(truth):
    frames = np.arange(2001)
    return {query: frames[truth.error(query, frames) == 0].tolist() for query in truth.table}


@pytest.mark.parametrize(
    "text",
    [
        "query,reference\n0,3\n0,4\n0,5\n1,\n2,1200\n",
        "query,reference\n0,3-5\n1,-1\n2,1200",
        'query,reference\r\n0,"3,4,5"\r\n1,none\r\n2,1200\r\n',
        "query,reference\n0,3,4,5\n1\n2,1200\n",
        "Query;Reference 1;Reference 2;Note\n0;3;4 5;door\n1;;;\n2;1200;;\n;;;\n",
        "Campus walk,,\n,,\n,reference,query\n,3;4;5,0\n,,1\n\n,1200.0,2.0\n",
        "query,reference\n# saved by numpy\n0.00e+00,3-5\n1.00e+00,\n2.00e+00,1.200e+03\n",
        "sep=;\nquery;reference\n0;3 - 5\n1;\n2;1200\n",
        "query\treference\r0\t3 4 5\r1\t\r2\t1200\r",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_spelling_gives_the_same_truth(tmp_path, text, encoding):
    assert matches(table(tmp_path, text, encoding)) == {0: [3, 4, 5], 1: [], 2: [1200]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "headings query and reference"),
        ("0,1\n1,2\n", "headings query and reference"),
        ("query,reference\n", "no rows"),
        ("query,reference\n0,1\n1,2001\n", "line 3: reference 2001 is past the route's end"),
        ("query,reference\n0,05-Mar\n", "line 2: '05-Mar' is not a frame number"),
        ("query,reference\n#REF!,1\n", "'#REF!' is not a frame number"),
        ("query,reference\n0,1.5\n", "'1.5' is not a frame number"),
        ("query,reference\n0,1.000\n", "'1.000' is not a frame number"),
        ('query,reference\n0,"1,200"\n', "could be one number or two"),
        ("query;reference\n0;3,5\n", "could be one number or two"),
        ("query,reference\n0,5-3\n", "runs backwards"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        table(tmp_path, text)


def test_unlisted_frames_are_unknown_and_listed_ones_must_exist(tmp_path):
    truth = table(tmp_path, "query,reference\n5,7\n")
    assert truth.spans(4) is None
    with pytest.raises(UserError, match="ends at frame 4"):
        truth.check_walk(4)


def test_equal_index():
    truth = read_truth(None, last_frame=9)
    assert truth.error(4, np.array([4, 1, np.nan])).tolist() == [0, 3, np.inf]
    assert truth.spans(10) is None

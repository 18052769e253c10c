import pytest

from intoer_nav.errors import UserError
from intoer_nav.typed.yaml_file import MAX_BYTES, read_yaml

LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 12)
)


def read(tmp_path, data):
    path = tmp_path / "typed.yaml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_yaml(path)


@pytest.mark.parametrize(
    "typed", ["11.10", "No", "1:05", "007", "null", "2024-01-02", "图书馆 café"]
)
def test_values_stay_as_typed(tmp_path, typed):
    assert read(tmp_path, f"- name: {typed}") == [{"name": typed}]


def test_empty_values_aliases_and_lines(tmp_path):
    first, second = read(tmp_path, "# places\n- {a: &x door, b: ''}\n- a: *x\n  b:\n")
    assert (first, second) == ({"a": "door", "b": ""}, {"a": "door", "b": None})
    assert (first.line, second.line) == (2, 3)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("- " * 100, "limit of 16 levels"),
        ("[" * 100_000, "nesting"),
        (LAUGHS, "limit of 200,000 values"),
        ("#" * (MAX_BYTES + 1), "limit of 2 MB"),
        ("&a [*a]", "refers to nothing"),
        ("!!python/object/apply:os.getcwd []", "exclamation mark"),
        ("a: 1\n---\na: 2", "line 3: a second document"),
        ("a: 1\n\tb: 2", "line 2"),
        ("name: café".encode("cp1252"), "Save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(tmp_path, data, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        read(tmp_path, data)
    assert "\n" not in str(refusal.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(UserError, match="No such file"):
        read_yaml(tmp_path / "absent.yaml")

from hypothesis import strategies as st

from mdc.tree import Enclosure, Group, Join, Kind, Leaf, Mark, Shaded

CODES = ["A1", "G17", "N35", "X1", "I10", "Aa1", "Z1", "G190", "W22VARA", "D46", "113", "A1+B1", "Möller 196B", "m"]
marks = st.frozensets(st.sampled_from(Mark), max_size=2)
words = st.text(st.sampled_from('Ns1 -+\\"|]*:()[<é'), max_size=5)
signs = st.builds(Leaf, st.sampled_from(CODES), marks=marks, modifiers=st.sampled_from([(), (), ("\\",), ("\\R90",)]))
leaves = st.one_of(
    signs,
    st.builds(Leaf, st.just("N"), st.just(Kind.NAME), marks),
    st.builds(Leaf, st.sampled_from(["//", "/", "h/", "v/"]), st.just(Kind.LACUNA), marks),
    st.builds(Leaf, words, st.sampled_from([Kind.NOTE, Kind.LINE_NUMBER]), marks),
)


def _branches(nodes):
    return st.one_of(
        st.builds(Group, st.sampled_from(Join), st.lists(nodes, min_size=2, max_size=3).map(tuple)),
        st.builds(Enclosure, st.lists(nodes, max_size=3).map(tuple), st.sampled_from(["<", "<S", "<H"])),
        st.builds(Shaded, st.tuples(nodes), st.sampled_from(["1", "12", "234"])),
    )


texts = st.lists(st.recursive(leaves, _branches, max_leaves=6), max_size=4).map(tuple)

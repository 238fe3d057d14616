"""English plurals made singular by rule, with a table of the exceptions."""

import gzip
import re
from functools import cache
from pathlib import Path

from .wordlists import words

# Made from WordNet by scripts/plurals.py.
EXCEPTIONS = Path(__file__).with_name("plurals.tsv.gz")
_IRREGULAR = dict(
    pair.split(":")
    for pair in words(
        "children:child men:man women:woman people:person feet:foot teeth:tooth geese:goose "
        "mice:mouse lice:louse oxen:ox criteria:criterion phenomena:phenomenon automata:automaton "
        "mitochondria:mitochondrion ganglia:ganglion taxa:taxon bacteria:bacterium media:medium "
        "spectra:spectrum strata:stratum maxima:maximum minima:minimum optima:optimum "
        "extrema:extremum momenta:momentum quanta:quantum vacua:vacuum continua:continuum "
        "equilibria:equilibrium curricula:curriculum cilia:cilium flagella:flagellum ova:ovum "
        "sera:serum septa:septum epithelia:epithelium millennia:millennium corpora:corpus "
        "genera:genus stomata:stoma schemata:schema nuclei:nucleus radii:radius fungi:fungus "
        "stimuli:stimulus loci:locus foci:focus tori:torus moduli:modulus calculi:calculus "
        "annuli:annulus alveoli:alveolus bacilli:bacillus cacti:cactus termini:terminus "
        "thrombi:thrombus emboli:embolus alumni:alumnus indices:index vertices:vertex "
        "vortices:vortex cortices:cortex simplices:simplex apices:apex matrices:matrix "
        "helices:helix appendices:appendix axes:axis crises:crisis oases:oasis testes:testis "
        "leaves:leaf lives:life knives:knife wives:wife halves:half calves:calf wolves:wolf "
        "shelves:shelf thieves:thief loaves:loaf sheaves:sheaf dwarves:dwarf quizzes:quiz"
    )
)
# Singulars that end like a plural, and whose own plural, if any, adds -es.
SINGULARS = words(
    "alias apparatus atlas bias bonus bus campus canvas census chaos consensus corpus cosmos "
    "diabetes fetus focus gas genus herpes iris lens mars news nucleus pancreas plus rabies series "
    "sinus species status surplus torus virus dynamics economics electronics ethics genetics "
    "genomics logistics mathematics mechanics optics physics politics robotics semantics statistics"
)
# Singulars that the endings below would misread.
_ADD_S = words(
    "ache avalanche cache calorie cookie emu guru headache menu movie niche prairie selfie taxi "
    "tranche wiki zombie"
)
_JOINT = re.compile("(?<=...)o(?=.{5})")
_ENDINGS = [
    (re.compile(ending), replacement)
    for ending, replacement in [
        (r"(ss|us|is)$", r"\1"),
        (r"(?<=..)ies$", "y"),
        (r"(ly|the|gno|sta|gene|neuro|psycho|fibro|symbio|thrombo|empha)ses$", r"\1sis"),
        (r"(ss|x|ch|sh|zz|tz|virus|gas)es$", r"\1"),
        (r"(her|ech|potat|tomat|volcan|mosquit|tornad|carg|zer|hal|vet)oes$", r"\1o"),
        (r"s$", ""),
        (r"(?<=..)ae$", "a"),
        (r"bacteria$", "bacterium"),
        (r"hedra$", "hedron"),
        (r"(wo|sports|spokes|chair|fisher|business|police|gentle|fire)men$", r"\1man"),
    ]
]


def singular(word: str) -> str:
    """The singular of a lower-case noun. Any other word comes back as it is, or nearly."""
    return _exceptions().get(word) or _of_compound(word) or singular_by_rule(word)


def _of_compound(word: str) -> str | None:
    """A Latin plural after a combining form, which no table can list: "microvilli"."""
    if word.endswith(("i", "a")):
        for joint in _JOINT.finditer(word):
            last = word[joint.end() :]
            if (one := _exceptions().get(last) or _IRREGULAR.get(last, "")).endswith(("us", "um")):
                return word[: joint.end()] + one
    return None


@cache
def _exceptions() -> dict[str, str]:
    cells = gzip.decompress(EXCEPTIONS.read_bytes()).decode().split()
    return dict(zip(cells[::2], cells[1::2], strict=True))


def singular_by_rule(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word[-1] not in "sean" or word in SINGULARS:
        return word
    if word.endswith("es") and word[:-2] in SINGULARS:
        return word[:-2]
    if word.endswith("s") and word[:-1] in _ADD_S:
        return word[:-1]
    for ending, replacement in _ENDINGS:
        if ending.search(word):
            return ending.sub(replacement, word)
    return word


def is_plural(word: str) -> bool:
    return singular(word.lower()) != word.lower()


def singular_short_form(word: str) -> str:
    """`CNTs` as `CNT`. The s of `As` and the S of `CdS` stay."""
    plural = len(word) > 2 and word[-1] == "s" and (word[-2].isupper() or word[-2].isdigit())
    return word[:-1] if plural else word

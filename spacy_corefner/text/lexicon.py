"""English closed-class words, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("a an the")
DEMONSTRATIVES = _words("this that these those")
POSSESSIVES = _words("my your his her its our their")
DETERMINERS = ARTICLES | DEMONSTRATIVES | POSSESSIVES

# Personal pronouns by what they can refer to.
PRONOUN_KINDS = {
    "I": _words("i me my mine myself"),
    "we": _words("we us our ours ourselves"),
    "you": _words("you your yours yourself yourselves thou thee thy"),
    "he": _words("he him his himself"),
    "she": _words("she her hers herself"),
    "it": _words("it its itself"),
    "they": _words("they them their theirs themselves"),
}
KIND_OF = {word: kind for kind, forms in PRONOUN_KINDS.items() for word in forms}
PRONOUNS = frozenset(KIND_OF)

RELATIVES = _words("that which who whom whose where when")
PREPOSITIONS = _words(
    "about above across after against along among around as at before behind below beneath "
    "beside between beyond by despite during for from in including inside into like near of on "
    "onto outside over per through throughout to toward towards under until upon using versus "
    "via with within without"
)
CONJUNCTIONS = _words("and or but nor &")
FUNCTION_WORDS = DETERMINERS | PRONOUNS | RELATIVES | PREPOSITIONS | CONJUNCTIONS | {"'s"}

AUXILIARIES = _words(
    "am is are was were be been being has have had do does did will would shall should can could "
    "may might must ca wo 's 're 've 'll 'd 'm"
)

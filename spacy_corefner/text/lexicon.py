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
PRONOUNS = frozenset().union(*PRONOUN_KINDS.values())

RELATIVES = _words("that which who whom whose where when")
PREPOSITIONS = _words(
    "about above across after against along among around as at before behind below beneath "
    "beside between beyond by despite during for from in including inside into like near of on "
    "onto outside over per through throughout to toward towards under until upon using versus "
    "via with within without"
)
CONJUNCTIONS = _words("and or but nor &")
FUNCTION_WORDS = DETERMINERS | PRONOUNS | RELATIVES | PREPOSITIONS | CONJUNCTIONS | {"'s"}

# Past participles that do not end in -ed, and words that do and are none.
PARTICIPLES = _words(
    "agreed disagreed freed guaranteed "
    "beaten begun bitten blown born borne bought broken brought built caught chosen dealt done "
    "drawn driven eaten fallen fed felt flown forgiven forgotten fought found frozen given gone "
    "got gotten grown had heard held hidden hung kept known laid led left lent lost made meant met "
    "paid ridden risen said seen sent shaken shown slept sold sought spent spoken stolen stood "
    "struck sung sworn taken taught thrown told torn understood won worn written"
)
NOT_PARTICIPLES = _words("hundred sacred naked wicked infrared watershed seabed testbed hatred")

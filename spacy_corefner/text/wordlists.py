"""The English words that the rules of this package know, in lower case."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBERS = words(
    "one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty "
    "hundred thousand million billion dozen"
)
QUANTIFIERS = words(
    "all another any both each either every few many most much neither no other several some such "
    "various"
)
# What a name loses with its determiner. "All optical" and "many body" are terms.
PICKERS = words("another any both each especially every several some such what")
INDEFINITE_PRONOUNS = words(
    "anybody anyone anything everybody everyone everything nobody none nothing one ones others "
    "somebody someone something what whatever whoever former latter"
)
TITLES = words(
    "mr mrs ms miss madam sir dame lord lady dr doctor prof professor president senator sen "
    "governor gov mayor judge justice minister chancellor captain capt colonel col gen general "
    "rev reverend chairman ceo coach aunt uncle"
)

# Nouns that name nothing by themselves, in the singular.
GENERIC_NOUNS = words(
    "activity advantage aim algorithm amount analysis application approach area article aspect "
    "assumption author behavior behaviour calculation case challenge change characteristic class "
    "comparison component concept conclusion condition context contribution data dataset "
    "description detail development difference effect effectiveness element evaluation evidence "
    "example experiment extension factor feature field finding form formulation framework goal "
    "group idea impact implementation implication importance improvement increase influence "
    "information insight investigation issue kind knowledge letter level limitation literature "
    "manuscript material measure measurement mechanism method methodology model note number object "
    "objective observation order outcome paper parameter part performance phenomenon presence "
    "problem procedure process property proposal purpose quantity question range relation "
    "relationship report research result review role sample scenario scheme set setting setup "
    "situation solution step strategy structure study subject survey system task technique "
    "technology term test theory thesis thing tool topic type understanding use value variety "
    "version way work"
)
# Nouns that only say what sort of thing a term is: the "Kalman filter algorithm" is that filter.
CLASSIFIERS = words(
    "algorithm approach architecture formalism framework method methodology metric mission model "
    "problem procedure process project protocol scheme strategy system technique technology theory "
    "tool"
)
# Modifiers that leave such a noun as empty as it was.
GENERIC_MODIFIERS = words(
    "above additional aforementioned alternative available basic best better certain common "
    "comprehensive conventional corresponding current detailed different earlier effective "
    "efficient empirical entire existing experimental extensive final first following further "
    "future general given good important improved initial key known latter main major more "
    "multiple new novel numerical numerous obtained original overall own particular possible "
    "practical preliminary present presented previous prior promising proposed recent "
    "related relevant resulting same second significant similar simple specific suggested "
    "theoretical third traditional typical underlying useful whole"
)
# Those of the modifiers that describe a thing, and those of the nouns that some field studies.
DESCRIPTIVE = words(
    "basic common effective efficient empirical entire final first general initial key numerical "
    "prior second simple specific typical whole"
)
STUDIED_NOUNS = words(
    "activity class component condition element extension factor field form group measure number "
    "object order phenomenon process range relation set solution structure theory value variety"
)
# Verbs that say what a paper does or finds. A tagger trained on STM marks them as processes.
GENERIC_VERBS = words(
    "achieve address adjust adopt affect allow analyse analyze apply approximate assess associate "
    "avoid build calculate capture change characterise characterize check collect combine compare "
    "compute confirm connect consider constrain construct converge convert couple create "
    "decompose decrease define demonstrate depend derive describe design detect determine develop "
    "differentiate discover discuss distinguish diverge eliminate employ enable encode enhance "
    "ensure establish estimate evaluate evolve examine exhibit explain exploit explore extend "
    "extract find generate grow identify illustrate implement improve incorporate increase induce "
    "infer integrate interact introduce investigate involve lead learn maintain manipulate "
    "measure modify modulate move observe obtain outperform overcome perform predict present "
    "preserve produce propagate propose prove provide reach reconstruct recover reduce relate "
    "remove replace report represent reproduce resolve reveal run select show simulate solve "
    "study suggest suppress tackle test train transform understand use validate vanish vary "
    "verify yield"
)
# Nouns of any field that are generic when bare, but make terms: "fixed point", "effective length".
BARE_NOUNS = words(
    "accuracy bound category chance connection constraint construction criterion degree "
    "dependence difficulty direction efficiency estimation event family fraction interplay length "
    "limit location magnitude maximum minimum modification nature origin pair pattern point "
    "portion position precision prediction product quality rate ratio region restriction scale "
    "shape size source state strength sum time validity variation width zero"
)
# After a number these measure something, and count nothing: "14 days" is not "days".
UNITS = words(
    "bit byte century cycle day decade degree dimension epoch hour iteration loop meter metre mile "
    "minute month night order second time week year"
)
# Words of degree or merit, which say nothing without their noun.
DEGREES = words(
    "accurate arbitrary big close comparable consistent different easy enough equal fast few "
    "finite good great high large less little long low maximal minimal more much narrow negative "
    "optimal poor positive rapid robust short significant similar slow small stable strong "
    "sufficient very weak wide worse"
)

"""A made-up literature in which the answers are known."""

import csv
import random

import pytest

# More papers every year, and a last year that has only begun.
YEARS = {2015: 10, 2016: 14, 2017: 18, 2018: 22, 2019: 26, 2020: 30, 2021: 2}
FIELDS = {
    "Physics": {"FePt": "Material", "annealing": "Process", "coercivity": "Data"},
    "Coding": {"equalizer": "Method", "crosstalk": "Process", "error rate": "Data"},
}
OTHERS = {
    **{"storage": "Process", "shingling": "Method", "servo": "Method", "holography": "Method"},
    **{"laser annealing": "Process", "film": "Material", "thin film": "Material"},
    "tremor": "Process",
}


@pytest.fixture(scope="session")
def literature(build, tmp_path_factory):
    """Half of each year's papers are of each field. "Shingling" rises, and "servo" falls."""
    rng = random.Random(0)

    def saying(*terms):
        # Sentences that several papers share would be taken for a publisher's notice.
        return f"We saw {' with '.join(terms)} in {''.join(rng.choices('bcdfglmnprt', k=9))}."

    papers = {}
    for year, size in YEARS.items():
        for i in range(size):
            domain = list(FIELDS)[i % 2]
            first, second, third = FIELDS[domain]
            said = [saying(first, second) if i < 4 else f"{saying(first)} {saying(second)}"]
            said += [saying(third), saying("storage")]
            said += [saying("shingling")] * (year < 2021 and i < (year - 2015) * size // 8)
            said += [saying("servo")] * (i < 7 and year < 2021)
            said += [saying("holography")] * (year == 2020 and i < 3)
            said += [saying("laser annealing", "thin film")] * (i == 6)
            fields = {"year": year, "domain": domain, "title": f"Paper {i} of {year}"}
            papers[f"{year}-{i}"] = (" ".join(said), fields)
    about = {"authors": ["Roe, S.", "Ng, Ü."], "keywords": ["tremor"], "doi": "10.1000/a;b"}
    about |= {"title": "FePt after annealing", "source": "J. Films", "domain": "Physics"}
    papers["undated"] = (saying("FePt", "storage"), about)
    listed = tmp_path_factory.mktemp("terms") / "terms.csv"
    types = FIELDS["Physics"] | FIELDS["Coding"] | OTHERS
    listed.write_text("name,type\n" + "".join(f"{name},{kind}\n" for name, kind in types.items()))
    return build(papers, "--terms", str(listed))


@pytest.fixture(scope="session")
def awkward_terms():
    """The user's names for plain words, by the words."""
    names = ['=HYPERLINK("x")', '<b>R&amp;D</b> "tin" \\n', "Co", "CO", "γ-Al₂O₃, 😀", "{label}"]
    return dict(zip(("zinc", "tin", "cobalt", "gas", "alumina", "zinc oxide"), names, strict=True))


@pytest.fixture(scope="session")
def awkwardly_named(build, awkward_terms, awkward_paper, tmp_path_factory):
    listed = tmp_path_factory.mktemp("terms") / "terms.csv"
    with listed.open("w", encoding="utf-8", newline="") as file:
        rows = [(name, "Raw <b>", word) for word, name in awkward_terms.items()]
        csv.writer(file).writerows([("name", "type", "synonyms"), *rows])
    text = "=We mix zinc\nER  - \nTY  - BOOK with tin, cobalt and gas. 😀 Alumina coats zinc oxide."
    fields = {key: value for key, value in awkward_paper.items() if key != "id"}
    return build({awkward_paper["id"]: (text, fields)}, "--terms", str(listed))

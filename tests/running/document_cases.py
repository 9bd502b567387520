"""Documents with the `result` that their own tools give. Heavy tests have the tools confirm each.

A Quarto case is written once for both languages. In its files, RUN stands for the chunks' language,
READ for the number in `n.txt`, and VARIABLE for the environment's DOSE.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Case:
    """The first of `files` is the document."""

    result: object
    files: dict[str, str]
    variables: dict[str, str] = field(default_factory=dict)
    args: tuple[str, ...] = ()

    @property
    def document(self):
        return next(iter(self.files))

    def spelled_in(self, language):
        files = {**self.files, self.document: self.files[self.document] + "\n" + always("SAVE")}
        for word, code in WORDS[language].items():
            files = {k.replace(word, code): text.replace(word, code) for k, text in files.items()}
        return files


WORDS = {
    "r": {
        "RUN": "r",
        "READ": "scan('n.txt')",
        "VARIABLE": "Sys.getenv('DOSE', 'unset')",
        "SAVE": "if (nzchar(Sys.getenv('JUDGED'))) cat(result, file = Sys.getenv('JUDGED'))",
    },
    "python": {
        "RUN": "python",
        "READ": "int(open('n.txt').read())",
        "VARIABLE": "os.getenv('DOSE', 'unset')",
        "result = 21": "import os; result = 21",
        "SAVE": "if os.getenv('JUDGED'):\n"
        "    with open(os.getenv('JUDGED'), 'w') as f: print(result, file=f)",
    },
}


def chunk(code, options="", engine="RUN"):
    return f"```{{{engine}{options}}}\n{code}\n```\n\n"


def always(code):
    return chunk(f"#| eval: true\n{code}")


def head(options):
    return f"---\n{options}\n---\n\n"


START, TWICE = always("result = 21"), "result = result * 2"
# 42 if chunks run unless they say otherwise, and else 21.
BODY = START + chunk(TWICE)
READS, DOSE = START + always("result = READ"), START + always("result = VARIABLE")
OFF, ON, PROJECT = (
    "execute:\n  eval: false",
    "execute:\n  eval: true",
    "project:\n  type: default\n",
)
FROM_ROOT = "project:\n  execute-dir: project\n"
DATA = {"n.txt": "1", "sub/n.txt": "2"}
JOURNAL = "title: J\ncontributes:\n  formats:\n    common: {eval: false}\n    html: {toc: true}"


def project(result, config, text=BODY, name="sub/a.qmd", more=None, **rest):
    return Case(result, {name: text, "_quarto.yml": config, **(more or {})}, **rest)


def alone(result, text, more=None, **rest):
    return Case(result, {"a.qmd": text, **(more or {})}, **rest)


QUARTO = {
    "eval by itself": alone(21, head("eval: false") + BODY),
    "the later of two spellings": alone(42, head(f"eval: false\n{ON}") + BODY),
    "eval for the format": alone(21, head("format:\n  html:\n    eval: false") + BODY),
    "eval for the chosen format": alone(
        21, head("format:\n  html: default\n  gfm: {eval: false}") + BODY, args=("--to", "gfm")
    ),
    "formats that run alike": alone(42, head("format:\n  html: default\n  gfm: default") + BODY),
    "options after the header": alone(21, head("title: A") + BODY + head(OFF)),
    "options in a comment": alone(42, f"{head('title: A')}<!--\n{head(OFF)}-->\n\n{BODY}"),
    "options that are included": alone(
        21, head("title: A") + "{{< include _b.qmd >}}\n\n" + BODY, {"_b.qmd": head(OFF)}
    ),
    "errors allowed by the project": project(42, "error: true", BODY + chunk("no_such_function()")),
    "eval in the project": project(21, OFF),
    "a project in .yaml": Case(21, {"a.qmd": BODY, "_quarto.yaml": "eval: false"}),
    "the nearest project": project(42, OFF, more={"sub/_quarto.yml": PROJECT}),
    "the header over the project's format": project(
        42, "format:\n  html:\n    eval: false", head("eval: true") + BODY
    ),
    "the project's options for the header's format": project(
        21, "format:\n  html: default\n  gfm: {eval: false}", head("format: gfm") + BODY
    ),
    "a folder's metadata": project(21, ON, more={"sub/_metadata.yml": OFF}),
    "the nearer folder's metadata": project(
        42, OFF, name="b/c/a.qmd", more={"b/_metadata.yml": OFF, "b/c/_metadata.yaml": ON}
    ),
    "the root's metadata in a folder": project(42, PROJECT, more={"_metadata.yml": OFF}),
    "metadata with no project": alone(21, BODY, {"_metadata.yml": OFF}),
    "metadata-files over the header": alone(
        21, head(f"metadata-files: [b.yml, c.yml]\n{ON}") + BODY, {"b.yml": ON, "c.yml": OFF}
    ),
    "the project's metadata-files": project(21, "metadata-files: [b.yml]", more={"b.yml": OFF}),
    "a folder's metadata-files": project(
        21,
        PROJECT,
        name="b/c/a.qmd",
        more={"b/_metadata.yml": "metadata-files: [m.yml]", "b/m.yml": OFF},
    ),
    "a default profile": project(21, "profile:\n  default: x", more={"_quarto-x.yml": OFF}),
    "the first of two profiles": project(
        21,
        "profile:\n  default: y",
        more={"_quarto-x.yml": OFF, "_quarto-y.yml": ON},
        variables={"QUARTO_PROFILE": "x,y"},
    ),
    "a group of profiles": project(
        21, "profile:\n  group:\n    - [x, y]", more={"_quarto-x.yml": OFF, "_quarto-y.yml": ON}
    ),
    "a profile from _environment": project(
        21, PROJECT, more={"_environment": "QUARTO_PROFILE=x", "_quarto-x.yml": OFF}
    ),
    "an idle profile": project(42, PROJECT, more={"_quarto-x.yml": OFF}),
    "local settings": project(21, ON, more={"_quarto.yml.local": OFF}),
    "a draft is not the project's": project(42, OFF, name="_drafts/a.qmd"),
    "nor what it doesn't render": project(42, f"project:\n  render: ['*.qmd', '!sub/']\n{OFF}"),
    "what it renders by a pattern": project(21, f"project:\n  render: ['*.qmd']\n{OFF}"),
    "a pattern with choices": project(21, f"project:\n  render: ['{{sub,b}}/[a-c].qmd']\n{OFF}"),
    "the project's engine": project(42, "engine: markdown\njupyter: python3"),
    "a project's type from an extension": project(
        21,
        "project:\n  type: study",
        more={
            "_extensions/study/_extension.yml": "title: S\ncontributes:\n  project:\n"
            "    project: {type: default}\n    execute: {eval: false}"
        },
    ),
    "execute-dir from an extension": project(
        1,
        PROJECT,
        READS,
        more={
            **DATA,
            "_extensions/study/_extension.yml": "title: S\ncontributes:\n  metadata:\n"
            "    project: {execute-dir: project}",
        },
    ),
    "a website's page": project(21, f"project:\n  type: website\n{OFF}"),
    "a profile's metadata-files": project(
        21,
        "profile:\n  default: x",
        more={"_quarto-x.yml": "metadata-files: [b.yml]", "b.yml": OFF},
    ),
    "a name is no pattern": project(
        42, f"project:\n  render: [a.qmd]\n{OFF}", more={"a.qmd": "Text"}
    ),
    "a book's chapter": project(
        21,
        f"project:\n  type: book\nbook:\n  title: B\n  chapters: [index.qmd, sub/a.qmd]\n{OFF}",
        "# One\n\n" + BODY,
        more={"index.qmd": "# Preface"},
    ),
    "not a book's chapter": project(
        42,
        f"project:\n  type: book\nbook:\n  title: B\n  chapters: [index.qmd]\n{OFF}",
        more={"index.qmd": "# Preface"},
    ),
    "a format's extension": project(
        21, "format: journal-html", more={"_extensions/us/journal/_extension.yml": JOURNAL}
    ),
    "execute-dir": project(1, FROM_ROOT, READS, more=DATA),
    "no execute-dir": project(2, PROJECT, READS, more=DATA),
    "execute-dir in a profile": project(
        1, "profile:\n  default: x", READS, more={**DATA, "_quarto-x.yml": FROM_ROOT}
    ),
    "more of its files lie in the root": project(
        2,
        PROJECT,
        READS + chunk("name = 'other.txt'"),
        more={**DATA, "other.txt": "", "sub/_metadata.yml": OFF},
    ),
    "_environment": project("low", PROJECT, DOSE, more={"_environment": "# A\nDOSE=low # B"}),
    "_environment with no project": alone("unset", DOSE, {"_environment": "DOSE=low"}),
    "_environment of a draft": project(
        "low", PROJECT, DOSE, "_a.qmd", more={"_environment": "export DOSE = 'low'"}
    ),
    "a variable that is set already": project(
        "own", PROJECT, DOSE, more={"_environment": "DOSE=low"}, variables={"DOSE": "own"}
    ),
    "a profile's environment": project(
        "x #1",
        "profile:\n  default: [x, y]",
        DOSE,
        more={
            "_environment": "DOSE=a",
            "_environment-x": 'DOSE="x #1"',
            "_environment-y": "DOSE=y",
        },
    ),
    "a local environment": project(
        "5-mg",
        PROJECT,
        DOSE,
        more={"_environment": "DOSE=a", "_environment.local": "SIZE=5\nDOSE=$SIZE-${UNIT:-mg}"},
    ),
    "an include from the root": project(
        42, PROJECT, START + "{{< include /_b.qmd >}}\n", more={"_b.qmd": chunk(TWICE)}
    ),
    "an include within an include": alone(
        42,
        START + '{{< include "my parts/_b.qmd" >}}\n',
        {
            "my parts/_b.qmd": "{{< include _c.qmd >}}",
            "_c.qmd": chunk(TWICE),
            "my parts/_c.qmd": chunk("result = 0"),
        },
    ),
    "an include in a chunk": alone(
        43, START + chunk("{{< include _b.RUN >}}\nresult = result + 1"), {"_b.RUN": TWICE}
    ),
    "an include in a chunk that is off": alone(
        21, START + chunk("{{< include _b.qmd >}}"), {"_b.qmd": f"#| eval: false\n{TWICE}"}
    ),
    "all chunks are included": alone(42, "{{< include _b.qmd >}}\n", {"_b.qmd": BODY}),
    "an include within a line": alone(
        21, START + "See `{{< include _b.qmd >}}`.\n", {"_b.qmd": chunk(TWICE)}
    ),
    "a chunk in a comment": alone(42, f"{START}<!--\n{chunk(TWICE)}-->\n"),
}

QUARTO_IN_PYTHON = {
    "options in braces are knitr's": alone(42, START + chunk(TWICE, ", eval=FALSE")),
    "a chunk in a wider fence": alone(42, f"{START}````markdown\n{chunk(TWICE)}````\n"),
    "a chunk in a quotation": alone(21, f"{START}> ```{{RUN}}\n> {TWICE}\n> ```\n"),
    "a chunk in a list": alone(42, f"{START}- Then:\n\n  ```{{RUN}}\n  {TWICE}\n  ```\n"),
    "a late option": alone(42, START + chunk(f"{TWICE}\n#| eval: false")),
    "a blank line before the options": alone(21, START + chunk(f"\n#| eval: false\n{TWICE}")),
    "a tag": alone(21, START + chunk(f"#| tags: [skip-execution]\n{TWICE}")),
    "inline code where eval is off": alone(
        42, head(OFF) + START + "It is `{python} globals().update(result=42)`.\n"
    ),
    "knitr's options": project(42, "knitr:\n  opts_chunk: {eval: false}"),
    "an error ends all of a chunk": alone(
        21, START + chunk(f"#| error: true\n{{{{< include _b.py >}}}}\n{TWICE}"), {"_b.py": "1 / 0"}
    ),
    "params are knitr's": alone(
        False, head("params: {k: 2}") + START + chunk("result = 'params' in globals()")
    ),
}

WRITER = START + chunk("result = knitr::pandoc_to()")
IF_LATEX = START + chunk(f"#| eval: !expr knitr::is_latex_output()\n{TWICE}")
QUARTO_IN_R = {
    "for LaTeX": alone(42, head("format: latex") + IF_LATEX),
    "for the project's format": project("docx", "format: docx", WRITER),
    "for GitHub": alone("commonmark", head("format: gfm") + WRITER),
    "for no format": alone("html", WRITER),
    "knitr's options": project(21, f"{ON}\nknitr:\n  opts_chunk: {{eval: false}}"),
    "knitr's root.dir": project(
        1, PROJECT, head("knitr:\n  opts_knit: {root.dir: ..}") + READS, more=DATA
    ),
    "the project's root.dir": project(
        3, "knitr:\n  opts_knit: {root.dir: data}", READS, more={**DATA, "data/n.txt": "3"}
    ),
    "r-options": project(3, "r-options: {dose: 3}", START + chunk("result = getOption('dose')")),
    "params": project(
        "2 TRUE",
        "params: {j: 1}",
        head("params: {k: 2}") + chunk("result = paste(params$k, is.null(params$j))"),
    ),
    "metadata": project(
        "2 TRUE",
        "j: 1",
        head("k: 2")
        + chunk("result = paste(rmarkdown::metadata$k, is.null(rmarkdown::metadata$j))"),
    ),
    "its own name": alone("a.rmarkdown", chunk("result = knitr::current_input()")),
    "the root's .Rprofile": project(
        1,
        PROJECT,
        chunk("result = getOption('dose')"),
        more={".Rprofile": "options(dose = 1)\n", "sub/.Rprofile": "options(dose = 2)\n"},
    ),
    "a child under execute-dir": project(
        42, FROM_ROOT, START + chunk("#| child: _b.qmd"), more={"_b.qmd": chunk(TWICE)}
    ),
    "an include within a statement": alone(
        42, START + chunk("result = c(\n{{< include _b.R >}}\n)"), {"_b.R": "result * 2"}
    ),
    "Quarto's variables": project(
        "1 a.qmd",
        PROJECT,
        chunk(
            "result = paste(scan(file.path(Sys.getenv('QUARTO_PROJECT_DIR'), 'n.txt')), "
            "Sys.getenv('QUARTO_DOCUMENT_FILE'))"
        ),
        more=DATA,
    ),
}


def markdown(result, text, more=None, name="a.Rmd", **rest):
    return Case(result, {name: text, **(more or {})}, **rest)


R_MARKDOWN = {
    "for LaTeX": markdown(42, head("output: pdf_document") + IF_LATEX),
    "the first format": markdown(
        "docx", head("output:\n  word_document: default\n  html_document: default") + WRITER
    ),
    "a chosen format": markdown(
        "docx", head("output: html_document") + WRITER, args=("--to", "word_document")
    ),
    "a format's option": markdown(
        "gfm", head("output:\n  rmarkdown::md_document:\n    variant: gfm") + WRITER
    ),
    "_output.yml": markdown("beamer", WRITER, {"_output.yml": "beamer_presentation: default"}),
    "_site.yml": markdown("docx", WRITER, {"_site.yml": "output: word_document"}),
    "knit_root_dir": markdown(1, head("knit_root_dir: ..") + READS, DATA, "sub/a.Rmd"),
    "a computed knit_root_dir": markdown(
        1, head("knit_root_dir: !expr dirname(getwd())") + READS, DATA, "sub/a.Rmd"
    ),
    "a child under knit_root_dir": markdown(
        42,
        head("knit_root_dir: ..") + START + chunk("#| child: b.Rmd"),
        {"b.Rmd": chunk(TWICE)},
        "sub/a.Rmd",
    ),
    "a child's child": markdown(
        42,
        START + chunk("#| child: sub/b.Rmd"),
        {"sub/b.Rmd": chunk("#| child: c.Rmd"), "sub/c.Rmd": chunk(TWICE), "c.Rmd": START},
    ),
    "root.dir in .Rprofile": markdown(
        2, READS, {**DATA, ".Rprofile": "knitr::opts_knit$set(root.dir = normalizePath('sub'))\n"}
    ),
    "its own folder": markdown(
        2, READS + chunk("name = 'other.txt'"), {**DATA, "other.txt": ""}, "sub/a.Rmd"
    ),
    "Quarto's options": markdown(
        42, head(f"output: html_document\n{OFF}") + BODY, {"_quarto.yml": OFF}
    ),
    "knitr's options in the header": markdown(
        42, head("knitr:\n  opts_chunk: {eval: false}") + BODY
    ),
    "params": markdown(
        12, head("params:\n  j: !r 2 + 1\n  k: {value: 4}") + chunk("result = params$j * params$k")
    ),
}
WITH_RMARKDOWN = {
    "metadata": markdown(
        "2.5 TRUE",
        head("dose: 2.5\nfasting: yes")
        + chunk("library(rmarkdown)\nresult = paste(metadata$dose, metadata$fasting)"),
    ),
    "params in the metadata": markdown(
        "2 + 1",
        head("params:\n  j: !r 2 + 1") + chunk("result = paste(rmarkdown::metadata$params$j)"),
    ),
    "a format of the user's": markdown(
        21,
        head("output: silent_document") + BODY,
        {
            ".Rprofile": "silent_document <- function() {\n  format <- rmarkdown::html_document()\n"
            "  format$knitr$opts_chunk$eval <- FALSE\n  format\n}\n"
        },
    ),
}

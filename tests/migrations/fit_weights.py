"""Fit diagnosis/locating/weights.py to the planted mistakes, and mark those that it mislocates.

Two steps are counterparts if the faithful port has R's value there. The wrong statement is the one
that was edited. The figures that this prints are from cases that the clues were not fitted to.
"""

import json
import os
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
from joblib import Parallel, delayed
from planting import CASES, entry_points, packages, planted
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from pyport.comparison.tolerance import Tolerance
from pyport.diagnosis.locating import roots, weights
from pyport.diagnosis.locating.clues import Clues
from pyport.diagnosis.locating.counterparts import signs_of_pairs
from pyport.matching.program import Program
from pyport.matching.stages import match_traces
from pyport.settings import Script, ScriptPair, Settings
from pyport.sources.project import with_folders
from pyport.trace.python.side import trace_python
from pyport.trace.r.side import RSide

FOLDS = 5
AS_COMPARE = Tolerance(to_convergence=True)
# These can only speak against a statement, and the others only for it.
AGAINST = {"used by R", "shows", "does nothing", "input", "makes spare fields", "doubtful sources"}
AGAINST |= {"counterpart before", "counterpart beside", "also makes R's values", "picks a group"}


def runs_of(source):
    """R's trace, the faithful port's, and the port's with each mistake and with two at once."""
    r_script, script, mistakes = entry_points(source)
    mistakes = [mistake for mistake in mistakes if not mistake.get("omission")]
    in_place = [m for m in mistakes if m["old"].count("\n") == m["new"].count("\n")]
    twice = [[in_place[0], in_place[-1]]] if len(in_place) > 1 else []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(source, scratch, dirs_exist_ok=True))
        pair = with_folders(ScriptPair(Script((folder / r_script,)), Script((folder / script,))))
        with RSide(pair, Settings(folder, packages=tuple(packages()))) as r:
            faithful, wrong = trace_python(pair.python, {}, 60), []
        for chosen in [*([mistake] for mistake in mistakes), *twice]:
            shutil.copytree(source, folder, dirs_exist_ok=True)
            files = [(mistake.get("file", script), mistake) for mistake in chosen]
            if len({mistake["old"] for mistake in chosen}) == len(chosen):
                places = {
                    (os.path.relpath(folder / file, pair.python.home), *place)
                    for file, mistake in files
                    for place in planted(folder / file, mistake)
                }
                wrong.append((trace_python(pair.python, {}, 60), places, len(chosen)))
    return r, faithful, wrong


def place_of(site):
    return site.file, site.cell, site.line


def suspects(r, python):
    with patch.object(roots, "find_origins", return_value=()) as find_origins:
        roots.locate(match_traces(r, python, None, AS_COMPARE, assume_noise=True))
    return find_origins.call_args.args


def turns(trace):
    """Each step under a name that a mistake leaves as it is."""
    counts = Counter()
    for observation in trace.observations:
        place = *place_of(observation.site), observation.kind, observation.role
        counts[place] += 1
        yield place, counts[place]


def pairs_of(r, faithful, wrong):
    right, steps = (
        Program(faithful, 1e-8),
        dict(zip(turns(faithful), faithful.observations, strict=True)),
    )
    examples = []
    for python, _, _ in wrong:
        names = list(turns(python))
        for (in_r, in_python), signs in signs_of_pairs(*suspects(r, python))[0].items():
            observation = steps.get(names[in_python.observation.index])
            for meant in (
                [p for p in right.columns(observation) if p.name == in_python.name][:1]
                if observation
                else ()
            ):
                examples.append(
                    (signs, meant.equals(in_r, 1e-7) and not in_python.equals(meant, 1e-9, True))
                )
    return examples


def choices_of(r, wrong, counterpart_weights):
    weights.COUNTERPART.update(counterpart_weights)
    choices = []
    for python, places, count in wrong:
        clues = Clues(*suspects(r, python))
        findings, candidates = list(clues.python.ways), clues.candidates
        is_edited = [place_of(c.statement.site) in places for c in candidates]
        choices.append(([clues.of(c, findings) for c in candidates], np.array(is_edited), count))
    return choices


def matrix(rows, names):
    return np.array([[row.get(name, 0) for name in names] for row in rows], float)


def fitted_clues(choices, names):
    """By the likelihood of choosing the edited statement, with a ridge penalty."""
    lists = [(matrix(rows, names), edited) for rows, edited, _ in choices if edited.any()]

    def loss(own):
        total, slope = 0.4 * own @ own, 0.8 * own
        for x, edited in lists:
            scores = x @ own
            total += logsumexp(scores) - logsumexp(scores[edited])
            slope += softmax(scores) @ x - softmax(scores[edited]) @ x[edited]
        return total, slope

    bounds = [(None, 0) if name in AGAINST else (0, None) for name in names]
    return minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x


def save(table, names, values):
    getattr(weights, table).update(zip(names, np.round(values, 1).tolist(), strict=True))
    rows = sorted(zip(np.round(values, 1) + 0.0, names, strict=True), reverse=True)
    body = "".join(f'    "{name}": {value},\n' for value, name in rows)
    path = Path(weights.__file__)
    path.write_text(re.sub(rf"({table}: .*\{{\n)[^}}]*", rf"\g<1>{body}", path.read_text()))


def mark(source, r, wrong, tables):
    for table, values in tables.items():
        getattr(weights, table).update(values)
    case = json.loads((source / "case.json").read_text())
    mistakes = [mistake for mistake in case["mistakes"] if not mistake.get("omission")]
    for mistake, (python, places, _) in zip(mistakes, wrong, strict=False):
        findings = roots.locate(match_traces(r, python, None, AS_COMPARE, assume_noise=True))
        origins = sorted((f.origin for f in findings if f.origin), key=lambda o: o.precedence)
        mistake.pop("located", None)
        if origins and place_of(origins[0].python.site) not in places:
            mistake["located"] = False
    (source / "case.json").write_text(json.dumps(case, indent=2, ensure_ascii=False) + "\n")


def main():
    parallel = Parallel(-1)
    runs = parallel(delayed(runs_of)(source) for source in CASES)
    examples = [found for own in parallel(delayed(pairs_of)(*run) for run in runs) for found in own]
    signs, labels = zip(*examples, strict=True)
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    save("COUNTERPART", list(signs[0]), model.fit(matrix(signs, signs[0]), labels).coef_[0])
    by_case = parallel(delayed(choices_of)(r, wrong, weights.COUNTERPART) for r, _, wrong in runs)
    choices = [choice for own in by_case for choice in own]
    names = sorted({name for rows, _, _ in choices for row in rows for name in row})
    ranks = []
    for fold in range(FOLDS):
        kept = [c for at, own in enumerate(by_case) if at % FOLDS != fold for c in own]
        fitted = fitted_clues(kept, names)
        for rows, edited, count in (c for own in by_case[fold::FOLDS] for c in own):
            order = edited[np.argsort(-matrix(rows, names) @ fitted, kind="stable")]
            ranks += [order.argmax() if order.any() else np.inf] * (count == 1)
    for top in (1, 3, 5):
        print(f"Among the first {top}: {sum(rank < top for rank in ranks)} of {len(ranks)}")
    save("CLUES", names, fitted_clues(choices, names))
    tables = {"COUNTERPART": weights.COUNTERPART, "CLUES": weights.CLUES}
    parallel(
        delayed(mark)(s, r, wrong, tables) for s, (r, _, wrong) in zip(CASES, runs, strict=True)
    )


if __name__ == "__main__":
    main()

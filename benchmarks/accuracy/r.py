"""Run R, with the packages iNEXT, preseqR, vegan, zipfR and jsonlite."""

import hashlib
import json
import os
import subprocess
from typing import Any

from benchmarks import inputs
from unseen import Profile

RSCRIPT = os.environ.get("RSCRIPT", "Rscript")

_PRESEQ = """
suppressMessages(library(preseqR))
sapply(input, function(job) {
  curve <- tryCatch(ds.rSAC(cbind(unlist(job$times), unlist(job$kinds))), error = function(e) NULL)
  if (is.null(curve)) NA else curve(job$growth) - sum(as.numeric(unlist(job$kinds)))
})
"""


def evaluate(program: str, data: Any = None) -> Any:
    """Return the value of an R program, which finds `data` in the variable ``input``."""
    wrapped = (
        'input <- jsonlite::fromJSON(readLines("stdin", warn = FALSE), simplifyVector = FALSE)\n'
        f"cat(jsonlite::toJSON({{{program}}}, digits = NA, na = 'null'))"
    )
    options = {"input": json.dumps(data), "text": True, "capture_output": True}
    finished = subprocess.run([RSCRIPT, "-e", wrapped], **options)
    if finished.returncode:
        raise SystemExit(f"R failed. Set RSCRIPT to one with the packages.\n{finished.stderr}")
    return json.loads(finished.stdout)


def preseq_new_kinds(profiles: list[Profile], growth: float) -> list[float]:
    """Forecast with preseqR's ds.rSAC. Where it has no answer, no new kinds are forecast."""
    jobs = [{"growth": growth, **_rare_end(profile)} for profile in profiles]
    name = f"preseq-{hashlib.sha256(json.dumps(jobs).encode()).hexdigest()[:16]}.json"
    answers = inputs.made_once(name, lambda to: to.write_text(json.dumps(evaluate(_PRESEQ, jobs))))
    return [new or 0 for new in json.loads(answers.read_text())]


def _rare_end(profile: Profile) -> dict[str, list[int]]:
    """ds.rSAC reads only the first 20 counts and the total, but makes a vector of them all."""
    rare = profile.times < 30
    rest = int(profile.kinds[~rare].sum())
    return {
        "times": profile.times[rare].tolist() + [30] * bool(rest),
        "kinds": profile.kinds[rare].tolist() + [rest] * bool(rest),
    }

"""Say how a request or a reply differs from the recorded one."""

import numpy as np

from pyport.comparison.noise import is_noise
from pyport.values.tree import NULL, Node, is_na, record

# Inputs computed in Python move this much between platforms.
INPUT_RTOL = 1e-12


def describe_request(request: Node) -> str:
    fields = request.fields()
    if "file" in fields:
        return f"{fields['op'].data[0]} {fields['file'].data[0]}"
    if fields["op"].data == ["note"]:
        return str(fields["code"].data[0][:80])
    if "code" in fields:
        return f"eval {fields['code'].data[0][:80]!r}"
    return f"call {fields['callee'].data[0] if fields['callee'].data else 'of a handle'}"


def request_change(now: Node, then: Node) -> str | None:
    new, old = now.fields(), then.fields()
    if any(change(new.get(key, NULL), old.get(key, NULL), 0) for key in ("op", "callee", "file")):
        return f"the call was `{describe_request(then)}`"
    if "file" in new:
        if new["code"].data[0].partition(" ")[0] != old["code"].data[0].partition(" ")[0]:
            return f"{new['file'].data[0]} has changed"
    elif new["op"].data == ["note"] and new["code"].data != old["code"].data:
        return f"it was made for `{old['code'].data[0][:200]}`"
    elif "code" in new and new["code"].data != old["code"].data:
        return f"the R code has changed: it was {old['code'].data[0][:200]!r}"
    for key in ("arguments", "setup"):
        if (given := [*new.get(key, NULL).data]) != (before := [*old.get(key, NULL).data]):
            return f"the script's {key} changed from {before} to {given}"
    if change(new.get("adapters", NULL), old.get("adapters", NULL), 0):
        return "an adapter's R code has changed"
    return change(new.get("values", NULL), old.get("values", NULL), INPUT_RTOL, "input")


def reply_change(now: Node, then: Node, rtol: float, only_results: bool = False) -> str | None:
    """`only_results` passes over the steps in the trace of a script."""
    new, old = now.fields(), then.fields()
    for fields in (new, old):
        # Stacks and printed output vary between releases of R without the answer changing.
        if "error" in fields:
            fields["error"] = fields["error"].fields()["message"]
        if "lost" in fields:
            fields["lost"] = fields["lost"].fields()["kind"]
    if only_results and "value" in new and "value" in old:
        traces = new["value"].fields(), old["value"].fields()
        parts = ["variables"] if "only_variables" in traces[1] else ["variables", "shown"]
        new["value"], old["value"] = (record({part: t[part] for part in parts}) for t in traces)
    for key in ("error", "refusal", "lost", "value", *["warnings"] * (not only_results)):
        if found := change(new.get(key, NULL), old.get(key, NULL), rtol, f"R's {key}"):
            return found
    return None


def change(now: Node, then: Node, rtol: float, path: str = "") -> str | None:
    if now.kind != then.kind or len(now.data) != len(then.data):
        return f"{path} was {_summary(then)} and is now {_summary(now)}"
    if now.kind == "handle":
        # Which object it was in R, and what pyport took from it, are not R's answer.
        kept = {"class", "fields"} & then.attributes.keys()
        now, then = (
            Node("handle", (), {k: v for k, v in node.attributes.items() if k in kept})
            for node in (now, then)
        )
    if now.attributes.keys() != then.attributes.keys():
        return f"{path} had attributes {list(then.attributes)} and now has {list(now.attributes)}"
    for name, attribute in now.attributes.items():
        if found := change(attribute, then.attributes[name], rtol, f"the {name} of {path}"):
            return found
    if now.kind == "list":
        names = now.attribute("names") or [""] * len(now.data)
        for position, (name, new, old) in enumerate(zip(names, now.data, then.data, strict=True)):
            if found := change(new, old, rtol, f"{path}[{name or position!r}]"):
                return found
    elif (moved := _moved(now, then, rtol)).any():
        at = int(moved.argmax())
        return f"{path}[{at}] was {then.elements()[at]!r} and is now {now.elements()[at]!r}"
    return None


def _summary(node: Node) -> str:
    if node.kind == "character" and len(node.data) == 1:
        return repr(node.data[0])
    return "absent" if node.kind == "null" else f"{node.kind} of length {len(node.data)}"


def _moved(now: Node, then: Node, rtol: float) -> np.ndarray:
    if now.kind in ("logical", "integer", "raw"):
        return np.asarray(now.data != then.data)
    if now.kind not in ("double", "complex"):
        return np.array(now.data, dtype=object) != np.array(then.data, dtype=object)
    new, old = now.data, then.data
    # A timestamp is large, and yet every second of it counts.
    rtol = 0 if "POSIXct" in now.attribute("class") else rtol
    with np.errstate(all="ignore"):
        size = np.maximum(np.abs(new), np.abs(old))
        noise = is_noise(new, old, size[np.isfinite(size)].max(initial=0))
        close = np.isfinite(size) & ((np.abs(new - old) <= rtol * size) | noise)
        whole = (new == np.round(new)) & (old == np.round(old)) & (size <= 2**53)
    same_gap = np.isnan(new) & np.isnan(old) & (is_na(new.real) == is_na(old.real))
    return ~((new == old) | (close & ~whole) | same_gap)

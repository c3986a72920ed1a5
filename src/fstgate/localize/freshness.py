"""Whether a target is up to date: what a run that asks no model would find to do."""

from dataclasses import replace

from fstgate.localize.summary import Finding, Summary

_BEHIND = ("outdated", "held", "failed", "source_changed", "removed", "unfinished")


def as_check(summary: Summary) -> Summary:
    """The summary of a run that wrote nothing, in words that claim no deed."""
    findings = [_reworded(finding) for finding in summary.findings]
    named = {finding.file for finding in findings if finding.kind in _BEHIND}
    findings += [
        Finding(name, "", "outdated", "it is not as a run would leave it")
        for name in summary.written
        if name not in named
    ]
    behind = any(finding.kind in _BEHIND for finding in findings)
    return replace(summary, findings=findings, written=[], up_to_date=not behind)


def _reworded(finding: Finding) -> Finding:
    if finding.kind == "removed":
        return replace(finding, message="no longer in the source")
    return finding

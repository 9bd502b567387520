"""The labels of result tables, which every library spells in its own way."""

import re

# broom's names. Spellings are in lower case, without spaces or punctuation.
SPELLINGS = {
    "coefficients": "estimate estimates coef coefs coeff coefficient params parameter dydx ame",
    "std_errors": "stderror stderr stderrs se bse standarderror stderrors secoef",
    "statistic": "t z tvalue tvalues zvalue tstat tstats zstat tstatistic stat teststatistic",
    "p_value": "p pvalue pvalues pval pvals prt prz pt pz prf prchi prchisq padj",
    "df": "dof degreesoffreedom dfdiff",
    "df_residual": "resdf dfresid residdf",
    "conf_low": "lower lwr cilow cilower lowerci lcl confintlow 0025 coeflower95",
    "conf_high": "upper upr cihigh ciupper upperci ucl confinthigh continthi 0975 coefupper95",
    "f_statistic": "f fvalue fstat",
    "sum_sq": "ss sumofsquares sumofsq ssdiff",
    "mean_sq": "ms",
    "rss": "ssr",
    "residual": "residuals",
}
_MEANINGS = {
    spelling: meaning
    for meaning, spellings in SPELLINGS.items()
    for spelling in (meaning.replace("_", ""), *spellings.split())
}
_TELLING = {"coefficients", "std_errors", "p_value", "sum_sq", "residual"}


def by_meaning(labels: list[str]) -> list[str]:
    """Unchanged unless they are a result table's, in which no two mean the same."""
    plain = [re.sub(r"[\W_]", "", label.casefold()) for label in labels]
    meant = [_MEANINGS.get(own, label) for own, label in zip(plain, labels, strict=True)]
    # "p" alone, or "se" for south-east, says nothing.
    is_sure = any(len(own) > 2 and _MEANINGS.get(own) in _TELLING for own in plain)
    if "statistic" not in meant:
        meant = ["statistic" if meaning == "f_statistic" else meaning for meaning in meant]
    return meant if is_sure and len({*meant}) == len({*labels}) else labels

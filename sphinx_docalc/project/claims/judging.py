"""Checking a block of claims. Each kind of claim goes to the checker that knows it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from sphinx_docalc.errors import InvalidInput, Place, WorkLimit
from sphinx_docalc.graphs.graph import Graph
from sphinx_docalc.models.model import Model
from sphinx_docalc.notation.claims.syntax import Claim, Family, FormulaClaim, Identifiable, SameDistribution
from sphinx_docalc.notation.derivations.syntax import Chain, Reason, Unreadable
from sphinx_docalc.project.claims.checks import check_claim
from sphinx_docalc.project.evidence import RestsOnFailure
from sphinx_docalc.project.families.checks import check_family_claim
from sphinx_docalc.project.models.checks import check_same_distribution
from sphinx_docalc.project.outcomes import CheckedChain, CheckedClaim, CheckedClaims, Outcome, Setting
from sphinx_docalc.project.steps.derivations import check_chain
from sphinx_docalc.project.steps.identification import judge_identifiable
from sphinx_docalc.project.steps.judging import Surroundings
from sphinx_docalc.project.steps.lemmas import Lemma
from sphinx_docalc.project.verdicts import Status, Verdict, refusal, worst

Claims = Sequence[tuple[Place, Claim | Unreadable]]
Models = Mapping[str, Model | str | None]


def claimed_chains(claims: Claims) -> tuple[Chain, ...]:
    return tuple(claim.chain for _, claim in claims if isinstance(claim, FormulaClaim))


def compared_models(claims: Claims) -> Iterator[str]:
    for _, claim in claims:
        if isinstance(claim, SameDistribution):
            yield from (claim.first, claim.second)


def check_claims(
    claims: Claims,
    setting: Setting | None,
    about: Setting | RestsOnFailure | None,
    lemmas: Mapping[str, Lemma | str],
    models: Models,
) -> Outcome:
    """Formulas are judged in `setting`, and the other claims in `about`. They differ only for a model."""
    if not claims:
        raise InvalidInput("there is no claim here; write one, such as Y _||_ X | Z")
    checked = []
    for place, claim in claims:
        chain = None
        try:
            if isinstance(claim, FormulaClaim) and setting:
                chain = check_chain(Surroundings(setting, lemmas), claim.chain)
                verdict = _of_chain(chain, claim, setting)
            else:
                verdict = _judge(claim, about, models)
        except (InvalidInput, WorkLimit) as error:
            verdict = refusal(error)
        checked.append(CheckedClaim(claim, place, verdict.at(place), chain))
    return Outcome(tuple(each.verdict for each in checked), CheckedClaims(tuple(checked)), setting)


def _of_chain(chain: CheckedChain, claim: FormulaClaim, setting: Setting) -> Verdict:
    if not chain.verdicts:
        raise InvalidInput("this only gives a formula a name, and claims nothing")
    verdict = worst(chain.verdicts)
    if verdict.verified:
        verdict = replace(verdict, evidence=tuple(e for each in chain.verdicts for e in each.evidence))
    if not claim.denied:
        return verdict
    # Either of these would let `not` put a tick on something other than what the page says.
    if isinstance(setting, Family):
        raise InvalidInput(
            "on a family, `not` goes with separations, ancestry and the criteria, not with formulas"
        )
    reasons = (step.reason for step in claim.chain.steps if isinstance(step.reason, Reason))
    if any(reason.states for reason in reasons):
        raise InvalidInput(
            "it is unclear whether `not` denies the equation or its reason; claim each on its own line"
        )
    return verdict.denied()


def _judge(claim: Claim | Unreadable, setting: Setting | RestsOnFailure | None, models: Models) -> Verdict:
    match claim, setting:
        case Unreadable(), _:
            return refusal(claim)
        case SameDistribution(), _:
            verdict = _compare(claim, models)
        case _, RestsOnFailure():
            return Verdict(Status.UNPROVED, (setting,))
        case Identifiable(), Graph():
            verdict = judge_identifiable(setting, claim.query)
        case Identifiable() | FormulaClaim(), _:
            raise InvalidInput("this claim needs one graph; name it with :graph:")
        case _, Family():
            return check_family_claim(setting, claim)
        case _, Graph():
            return check_claim(setting, claim)
        case _:
            raise InvalidInput("this claim is about a graph, and the model names none; add :graph:")
    return verdict.denied() if claim.denied else verdict


def _compare(claim: SameDistribution, models: Models) -> Verdict:
    first, second = models[claim.first], models[claim.second]
    for each in (first, second):
        if isinstance(each, str):
            raise InvalidInput(each)
    if isinstance(first, Model) and isinstance(second, Model):
        return check_same_distribution(claim.first, first, claim.second, second)
    return Verdict(Status.UNPROVED, (RestsOnFailure(claim.second if first else claim.first),))

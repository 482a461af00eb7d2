"""The commands about learning from few photographs."""

from pathlib import Path

import click

from retinue_cli.options import EXISTING_FILE, EXISTING_FOLDER, FOLDER, model_option, open_bundle, require_train_extra
from retinue_core.errors import Refusal

METHODS = ("res_ft", "res_svm", "res_rf", "res_knn", "dim", "dim_svm", "dim_rf", "dim_knn", "retinue")
labels_option = click.option("--labels", type=EXISTING_FILE, required=True, help="Each file's DR grade.")
source_option = click.option("--source", help="Only the rows whose 'source' is this.")
draws_option = click.option("--draws", type=click.IntRange(1, 1000), default=20, show_default=True)
cache_option = click.option("--cache", type=FOLDER, help="Keep the features here, for the next run.")
lines_option = click.option("--json", "as_json", is_flag=True, help="Print a JSON object on a line for each result.")


@click.group()
def lowshot() -> None:
    """Learning from few photographs."""


def _counts(context: click.Context, parameter: click.Parameter, text: str | None) -> list[int]:
    return sorted(
        {int(click.IntRange(3)(count, parameter, context)) for count in (text or "").replace(",", " ").split()}
    )


@lowshot.command()
@click.argument("folder", metavar="DIR", type=EXISTING_FOLDER)
@labels_option
@click.option(
    "--method",
    "names",
    type=click.Choice(METHODS, case_sensitive=False),
    multiple=True,
    help="May be repeated.  [default: all]",
)
@click.option("--shots", callback=_counts, help="Such as 10,40.  [default: from 10, doubling]")
@source_option
@draws_option
@click.option("--network-draws", type=click.IntRange(1), default=2, show_default=True, help="For res_ft and dim.")
@click.option("--out", type=FOLDER, help="Write results.jsonl, tables.md and plots.svg here.")
@cache_option
@lines_option
def study(
    folder: Path,
    labels: Path,
    names: tuple[str, ...],
    shots: list[int],
    source: str | None,
    draws: int,
    network_draws: int,
    out: Path | None,
    cache: Path | None,
    as_json: bool,
) -> None:
    """Referable DR from N photographs a class, by the paper's eight methods and Retinue's. Needs the `train` extra."""
    from retinue_models.lowshot.graded_set import GradedSet, read_graded
    from retinue_models.lowshot.results import plot, tables

    graded, results = GradedSet.of(read_graded(folder, labels, source)), []
    require_train_extra()
    from retinue_models.lowshot import study as studying

    if out:
        out.mkdir(parents=True, exist_ok=True)
    for result in studying.study(graded, names, shots, draws, network_draws, cache):
        results.append(result)
        click.echo(
            result.model_dump_json() if as_json else f"{result.method}, N = {result.shots}: AUC {result.auc:.3f}",
            err=not as_json,
        )
    if not as_json:
        click.echo(tables(results))
    if out:
        (out / "results.jsonl").write_text("".join(f"{one.model_dump_json()}\n" for one in results))
        (out / "tables.md").write_text(tables(results))
        plot(results, out / "plots.svg")


@lowshot.command()
@click.argument("folder", metavar="DIR", type=EXISTING_FOLDER)
@labels_option
@source_option
@click.option("--from-age", type=click.IntRange(1), help="The group is the patients of this age and over.")
@click.option(
    "--camera", type=(EXISTING_FOLDER, EXISTING_FILE), metavar="DIR LABELS", help="The group is this other set."
)
@draws_option
@cache_option
@lines_option
def bias(
    folder: Path,
    labels: Path,
    source: str | None,
    from_age: int | None,
    camera: tuple[Path, Path] | None,
    draws: int,
    cache: Path | None,
    as_json: bool,
) -> None:
    """Thin a group out of training, and win it back with 10 and 40 photographs. Needs the `train` extra."""
    from retinue_models.lowshot.graded_set import Graded, read_graded

    if bool(from_age) == bool(camera):
        raise click.UsageError("Give one of --from-age and --camera.")
    own, other = read_graded(folder, labels, source), read_graded(*camera) if camera else []
    if not (theirs := set(other)).isdisjoint(own):
        raise Refusal("The two sets share photographs.")
    require_train_extra()
    from retinue_models.lowshot import bias as thinning

    def in_group(one: Graded) -> bool:
        return (one.age or 0) >= from_age if from_age else one in theirs

    for one in thinning.bias(own, other, in_group, draws, cache):
        words = (
            f"{one.method:15}{one.shots:5} photographs  AUC {one.auc:.3f}  accuracy {one.accuracy:.3f}  F1 {one.f1:.3f}"
        )
        click.echo(one.model_dump_json() if as_json else words)


@lowshot.command()
@click.argument("data", type=EXISTING_FOLDER)
@model_option
@draws_option
def rare(data: Path, model: Path | None, draws: int) -> None:
    """Measure the rare conditions and the flag for unfamiliar photographs, on the `test` split of DATA. Prints JSON."""
    from retinue_models.lowshot.rare import measure_rare

    click.echo(measure_rare(open_bundle(model), data, draws).model_dump_json(indent=2))

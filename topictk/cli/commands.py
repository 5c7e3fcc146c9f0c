"""The list of commands."""

import typer

from topictk.cli import editing, plugins, reading, running, starting

app = typer.Typer(
    help="Topic modelling and document clustering. Start with: topictk run YOUR_DATA",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    running.run,
    running.demo,
    starting.init,
    running.check,
    reading.show,
    editing.choose,
    editing.name,
    reading.predict,
    reading.report,
    reading.export,
    starting.schema,
):
    app.command()(command)
app.add_typer(plugins.app, name="plugins")


@app.callback(invoke_without_command=True)
def options(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    if version:
        from topictk import __version__

        typer.echo(f"topictk {__version__}")
        raise typer.Exit

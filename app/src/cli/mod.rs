//! The command line. Results go to stdout, and all else to stderr.

mod apply;
mod capture;
mod check;
mod constants;
mod diff;
mod eval;
mod export;
mod flags;
mod init;
mod library;
mod list;
mod new;
mod open;
mod preset;
mod probe;
mod profile;
mod render;
mod replay;
mod test;

use std::io::Write;
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{Parser, Subcommand};
use halflight_compiler::Diagnostic;
use halflight_live::{Failure, Options};
use halflight_project::Scene;

const EXAMPLES: &str = "Examples:
  halflight                                open the workbench on the built-in scene
  halflight my.wgsl                        open one shader, and reload it on each save
  halflight render cables -o cables.png --set TENT_HEIGHT_FACTOR=0
  halflight eval 'halflight::cable::tent::half_width(200.0)'

SCENE is a built-in scene's name, a folder with a scene.toml, a manifest, one shader file,
or a capture.";

/// A live-reload workbench for multi-pass WGSL shaders.
#[derive(Parser)]
#[command(name = "halflight", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    open: open::Arguments,
}

#[derive(Subcommand)]
enum Command {
    List(list::Arguments),
    New(new::Arguments),
    Init(init::Arguments),
    Check(check::Arguments),
    Constants(constants::Arguments),
    Render(render::Arguments),
    Eval(eval::Arguments),
    Probe(Box<probe::Arguments>),
    Profile(profile::Arguments),
    Library(library::Arguments),
    #[command(subcommand)]
    Preset(preset::Arguments),
    Apply(apply::Arguments),
    Capture(capture::Arguments),
    Replay(replay::Arguments),
    Diff(diff::Arguments),
    Test(test::Arguments),
    Export(export::Arguments),
}

/// Exits with 0 for success, 1 where a shader, file or value is at fault, and 2 for a wrong call.
pub fn run() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| {
        // An unknown first word is taken for a scene, and clap then blames the second.
        if error.get(ContextKind::InvalidSubcommand).is_some() {
            Command::augment_subcommands(clap::Command::new("halflight")).get_matches();
        }
        error.exit()
    });
    let result = match arguments.command {
        None => open::run(&arguments.open),
        Some(Command::List(arguments)) => list::run(&arguments),
        Some(Command::New(arguments)) => new::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Constants(arguments)) => constants::run(&arguments),
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Eval(arguments)) => eval::run(&arguments),
        Some(Command::Profile(arguments)) => profile::run(&arguments),
        Some(Command::Probe(arguments)) => probe::run(&arguments),
        Some(Command::Library(arguments)) => library::run(&arguments),
        Some(Command::Preset(arguments)) => preset::run(&arguments),
        Some(Command::Apply(arguments)) => apply::run(&arguments),
        Some(Command::Capture(arguments)) => capture::run(&arguments),
        Some(Command::Replay(arguments)) => replay::run(&arguments),
        Some(Command::Diff(arguments)) => diff::run(&arguments),
        Some(Command::Test(arguments)) => test::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Init(arguments)) => init::run(&arguments),
    };
    result.map_or_else(
        |Failure(diagnostics)| {
            report(&diagnostics);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn open_scene(argument: &str, options: &Options) -> Result<Scene, Diagnostic> {
    Scene::open(argument, &options.libraries, &crate::PRESETS)
}

fn report(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}\n"));
}

/// Writes a line of the result. A reader that has stopped listening, as `head` does, is no fault.
fn print(line: impl std::fmt::Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write the result: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// Ends the program as clap does for a wrong call.
fn wrong_call(message: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).exit()
}

//! Code actions, lenses and hints, in LSP's terms.

use ltlsp_ide::parameters::{Sweep, suffix};
use ltlsp_ide::{Action, Command, Hint, Lens};
use ltlsp_syntax::{Diagnostic, Fix, TextEdit};
use ltlsp_synth::Engine;
use serde_json::json;
use tower_lsp_server::ls_types as lsp;

use super::document::View;
use super::extensions::{self as names, FixArgument, SynthesizeArgument};
use super::limits::MOST_ITEMS;
use super::to_proto::Converter;

/// The quick fixes at `range`, then the commands. With `fixes_as_commands`, a fix has a command in place of its edit.
pub fn code_actions(
    view: &View,
    convert: &Converter,
    range: lsp::Range,
    fixes_as_commands: bool,
) -> Vec<lsp::CodeAction> {
    let selection = convert.span(range);
    let fixes = ltlsp_ide::lints::quick_fixes(view.diagnostics(), selection);
    let offers = ltlsp_ide::code_actions(&view.snapshot, &view.status, selection).into_iter().map(|action| {
        let (kind, command) = command(action, convert);
        lsp::CodeAction { title: command.title.clone(), kind: Some(kind), command: Some(command), ..Default::default() }
    });
    let fixes = fixes.into_iter().map(|(diagnostic, fix)| {
        let mut action = quick_fix(diagnostic, fix, convert);
        if let Some(edit) = action.edit.take_if(|_| fixes_as_commands) {
            let argument = json!(FixArgument { uri: convert.uri.clone(), version: view.version, edit });
            action.command = Some(lsp::Command::new(fix.title.clone(), names::APPLY_FIX.into(), Some(vec![argument])));
        }
        action
    });
    fixes.chain(offers).collect()
}

/// Whether `action` is of one of the kinds that a client asks for, if it names any.
pub fn is_wanted(action: &lsp::CodeAction, only: &[lsp::CodeActionKind]) -> bool {
    let Some(kind) = &action.kind else { return false };
    let includes = |wanted: &str| wanted.is_empty() || format!("{}.", kind.as_str()).starts_with(&format!("{wanted}."));
    only.is_empty() || only.iter().any(|wanted| includes(wanted.as_str()))
}

fn quick_fix(diagnostic: &Diagnostic, fix: &Fix, convert: &Converter) -> lsp::CodeAction {
    let edits =
        fix.edits.iter().map(|TextEdit { span, text }| ltlsp_ide::Edit { range: span.range(), text: text.clone() });
    lsp::CodeAction {
        title: fix.title.clone(),
        kind: Some(lsp::CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![convert.diagnostic(diagnostic)]),
        edit: Some(convert.workspace_edit(edits)),
        ..Default::default()
    }
}

pub fn code_lenses(view: &View, convert: &Converter, sweeps: &[Sweep]) -> Vec<lsp::CodeLens> {
    let lens = |Lens { span, action }| lsp::CodeLens {
        range: convert.range(span),
        command: Some(command(action, convert).1),
        data: None,
    };
    ltlsp_ide::code_lenses(&view.snapshot, &view.status, sweeps).into_iter().take(MOST_ITEMS).map(lens).collect()
}

pub fn inlay_hints(view: &View, convert: &Converter, sweeps: &[Sweep], range: lsp::Range) -> Vec<lsp::InlayHint> {
    let anchor = view.snapshot.specification.as_ref().map(|specification| specification.anchor.end);
    let hint = |Hint { offset, label, tooltip }| lsp::InlayHint {
        position: convert.position(offset),
        label: if Some(offset) == anchor { verdict_label(label, view, convert) } else { label.into() },
        tooltip: tooltip.map(Into::into),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    };
    ltlsp_ide::inlay_hints(&view.snapshot, &view.status, convert.span(range))
        .into_iter()
        .chain(ltlsp_ide::build_sweep_hints(&view.snapshot, sweeps, convert.span(range)))
        .take(MOST_ITEMS)
        .map(hint)
        .collect()
}

/// The verdict with the values that it holds for, and a link that continues or stops the solving.
fn verdict_label(verdict: String, view: &View, convert: &Converter) -> lsp::InlayHintLabel {
    let verdict = verdict + &suffix(&view.overrides);
    let Some(action) = Action::control_solving(&view.status) else { return verdict.into() };
    let (_, command) = command(action, convert);
    let link = lsp::InlayHintLabelPart { value: command.title.clone(), command: Some(command), ..Default::default() };
    vec![lsp::InlayHintLabelPart { value: verdict + " · ", ..Default::default() }, link].into()
}

fn command(Action { title, command }: Action, convert: &Converter) -> (lsp::CodeActionKind, lsp::Command) {
    let uri = convert.uri;
    let (kind, name, argument) = match command {
        Command::Synthesize { neural } => {
            let argument =
                SynthesizeArgument { uri: uri.clone(), engine: neural.then_some(Engine::Neural), show: None };
            (names::CIRCUIT_ACTION, names::SYNTHESIZE, json!(argument))
        }
        Command::KeepSolving => (names::SOLVE_ACTION, names::KEEP_SOLVING, json!({"uri": uri})),
        Command::StopSolving => (names::SOLVE_ACTION, names::STOP_SOLVING, json!({"uri": uri})),
        Command::SetParameters(values) => {
            (names::PARAMETER_ACTION, names::SET_PARAMETERS, json!({"uri": uri, "values": values}))
        }
        Command::Sweep(parameter) => {
            (names::PARAMETER_ACTION, names::SWEEP, json!({"uri": uri, "parameter": parameter}))
        }
    };
    (kind, lsp::Command::new(title, name.into(), Some(vec![argument])))
}

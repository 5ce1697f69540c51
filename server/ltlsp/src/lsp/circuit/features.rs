//! What an open circuit offers, in LSP's terms.

use ltlsp_ide::aiger::Circuit;
use serde_json::json;
use tower_lsp_server::ls_types::*;

use super::Provenance;
use super::load::specification_of;
use crate::lsp::extensions::{CIRCUIT_ACTION, EXPORT, Export, VERIFY};
use crate::lsp::from_proto;
use crate::lsp::limits::MOST_ITEMS;
use crate::lsp::navigation::hover_contents;
use crate::lsp::to_proto::Converter;

pub fn hover(circuit: &Circuit, convert: &Converter, offset: usize, client: &ClientCapabilities) -> Option<Hover> {
    let hover = circuit.hover(offset)?;
    Some(Hover { range: Some(convert.range(hover.span)), contents: hover_contents(hover, client) })
}

pub fn definition(
    circuit: &Circuit,
    convert: &Converter,
    offset: usize,
    _: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    Some(convert.location(circuit.definition(offset)?).into())
}

pub fn references(
    circuit: &Circuit,
    convert: &Converter,
    offset: usize,
    params: ReferenceParams,
) -> Option<Vec<Location>> {
    let skipped = circuit.definition(offset).filter(|_| !params.context.include_declaration);
    let spans = circuit.references(offset).into_iter().filter(|&span| Some(span) != skipped);
    Some(spans.take(MOST_ITEMS + 1).map(|span| convert.location(span)).collect())
}

fn verify(circuit: &Circuit, uri: &Uri) -> Option<Command> {
    let provenance = Provenance::of(&String::from(&circuit.text));
    let specification = specification_of(&from_proto::path(uri)?, provenance.as_ref())?;
    let title = format!("Verify against {}", from_proto::file_name(&specification));
    Some(Command::new(title, VERIFY.into(), Some(vec![json!({"uri": uri})])))
}

/// "Verify", if the circuit has a specification.
pub fn lenses(circuit: &Circuit, convert: &Converter) -> Vec<CodeLens> {
    let lens = |command| CodeLens { range: convert.range(circuit.header()), command: Some(command), data: None };
    verify(circuit, convert.uri).map(lens).into_iter().collect()
}

/// "Verify", and the exports that need no run.
pub fn actions(circuit: &Circuit, convert: &Converter) -> Vec<CodeAction> {
    let verify = verify(circuit, convert.uri);
    let mut formats =
        vec![(Export::Verilog, "Verilog"), (Export::Aig, "binary AIGER"), (Export::Dot, "DOT"), (Export::Svg, "SVG")];
    formats.extend(verify.is_some().then_some((Export::Smv, "SMV, with the specification")));
    let exports = formats.into_iter().map(|(format, name)| {
        let argument = json!({"uri": convert.uri, "format": format});
        Command::new(format!("Export as {name}"), EXPORT.into(), Some(vec![argument]))
    });
    let action = |command: Command| {
        let (title, kind) = (command.title.clone(), Some(CIRCUIT_ACTION));
        CodeAction { title, kind, command: Some(command), ..Default::default() }
    };
    verify.into_iter().chain(exports).map(action).collect()
}

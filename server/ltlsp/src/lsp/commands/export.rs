//! The command `ltlsp.export`: a circuit in another format, beside it.

use ltlsp_circuit::{Format, schematic, write};
use ltlsp_ide::simulator::{Move, Run};
use tower_lsp_server::ls_types::MessageType;

use super::{Attempt, Report, blocking, file_name, on_disk};
use crate::lsp::circuit::{self, Loaded};
use crate::lsp::extensions::{Export, ExportArgument, ExportResult};
use crate::lsp::sealed::{AIGER_COMMENT, Comment, Draft, Place};
use crate::lsp::session::Session;
use crate::lsp::{from_proto, to_proto};

pub(super) async fn run(session: &Session, argument: ExportArgument) -> Attempt<Report> {
    let ExportArgument { uri, format, actions, show } = argument;
    let path = from_proto::path(&uri).ok_or("save the circuit first, so that the export can be put beside it")?;
    let loaded = circuit::load(session, &uri, None).await?;
    let warning = loaded.stale.then(|| format!("The specification has changed since {} was generated", loaded.name));
    let body = blocking(move || contents(&loaded, format, &actions)).await??;
    let (extension, comment) = match format {
        Export::Aig => ("aig", AIGER_COMMENT),
        Export::Verilog => ("v", Comment("// ", "")),
        Export::Smv => ("smv", Comment("-- ", "")),
        Export::Dot => ("dot", Comment("// ", "")),
        Export::Svg => ("svg", Comment("<!-- ", " -->")),
        Export::Vcd => ("vcd", Comment("$comment ", " $end")),
    };
    let write = move |source| Draft::write(Place { source, infix: String::new(), extension, comment }, body)?.publish();
    let written = on_disk(&path, write).await?;
    let message = format!("Exported {} as {}", file_name(&path), file_name(&written));
    let result = ExportResult { uri: to_proto::uri(&written), message };
    let report = Report::new(&result, MessageType::INFO, &result.message).warn(warning);
    Ok(Report { show: (show != Some(false) && format != Export::Aig).then_some(result.uri), ..report })
}

fn contents(loaded: &Loaded, format: Export, moves: &[Move]) -> Result<Vec<u8>, String> {
    let aig = &loaded.aig;
    Ok(match format {
        Export::Aig => [write(aig, Format::Aig), b"c\n".into()].concat(),
        Export::Verilog => write(aig, Format::Verilog),
        Export::Dot => write(aig, Format::Dot),
        Export::Svg => schematic(aig).ok_or("the circuit is too large to draw. Export it as DOT")?.into(),
        Export::Smv => ltlsp_verify::smv::model(loaded.problem()?.1, loaded.get_adapted(), loaded.player)
            .map_err(|it| it.to_string())?
            .into(),
        Export::Vcd => {
            let run = Run::new(loaded.get_adapted(), moves)?;
            let names: Vec<_> = run.signals.iter().map(|wave| &wave.name).collect();
            let column = |step| run.signals.iter().map(|wave| wave.values[step]).collect();
            ltlsp_circuit::vcd(&names, &(0..=run.steps()).map(column).collect::<Vec<_>>(), None).into()
        }
    })
}

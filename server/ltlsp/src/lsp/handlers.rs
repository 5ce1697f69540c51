//! The messages that the server understands.
//!
//! Handlers run side by side on one thread. So each stores what it changes before its first `await`, and no
//! notification's handler waits for the client.

use std::sync::Arc;

use ltlsp_ide::aiger::Circuit;
use ltlsp_ide::parameters::{Parameter, Sweep, parameters};
use serde_json::Value;
use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;

use super::circuit;
use super::context::Context;
use super::document::View;
use super::extensions::{CircuitResult, DocumentArgument, ParameterInfo, SimulateParams, SimulateResult};
use super::from_proto::Features;
use super::limits::MOST_ITEMS;
use super::session::Session;
use super::threads::off_thread;
use super::to_proto::Converter;
use super::{code_actions, commands, completion, formatting, from_proto, navigation, to_proto};

pub struct Handlers(pub Arc<Session>);

/// The text that a request is about.
#[derive(PartialEq)]
enum Text {
    /// The one at its arrival, since its positions, or those of its answer, mean nothing in another.
    AsAsked,
    /// Any from then on. This is for labels, which some clients would not ask for again.
    Latest,
}

impl Handlers {
    /// Runs a feature on the current version of a document, or gives nothing if its text is not known.
    pub async fn feature<T: Send + 'static>(
        &self,
        uri: Uri,
        feature: impl FnOnce(&Context) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let session = Arc::clone(&self.0);
        self.viewed(uri, Text::AsAsked, move |view, convert| feature(&session.context(convert.uri, view))).await
    }

    /// The same, for a feature that takes the request as it came and may have nothing to say.
    async fn answer<P: Send + 'static, T: Send + 'static>(
        &self,
        uri: Uri,
        params: P,
        feature: fn(&Context, P) -> Option<T>,
    ) -> Result<Option<T>> {
        Ok(self.feature(uri, move |context| feature(context, params)).await?.flatten())
    }

    /// The same, for a feature that shows what the solver has found.
    async fn viewed<T: Send + 'static>(
        &self,
        uri: Uri,
        text: Text,
        feature: impl FnOnce(&View, &Converter) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let open = self.0.documents.get(&uri).map(|document| (document.lanes.clone(), document.revision()));
        let Some((lanes, asked)) = open else { return Ok(None) };
        let lane = lanes.enter().await;
        let Some(view) = self.0.view(&uri).await.filter(|view| view.has_text) else { return Ok(None) };
        if text == Text::AsAsked && self.0.documents.get(&uri).is_none_or(|document| document.revision() != asked) {
            return Err(Error::content_modified());
        }
        let session = Arc::clone(&self.0);
        lane.run(move || Some(feature(&view, &session.converter(&uri, &view.snapshot.text)))).await
    }

    /// Runs a feature on the current version of a circuit, or gives nothing if its text is not known.
    async fn on_circuit<T: Send + 'static>(
        &self,
        uri: Uri,
        feature: impl FnOnce(&Circuit, &Converter) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(version) = self.0.circuits.get(&uri).and_then(|open| open.current.clone()) else { return Ok(None) };
        let (session, lane) = (Arc::clone(&self.0), version.lanes.enter().await);
        lane.run(move || Some(feature(version.analysed(), &session.converter(&uri, &version.analysed().text)))).await
    }

    /// Answers a request about a place in a specification or in a circuit.
    async fn answer_in_either<P: Send + 'static, T: Send + 'static>(
        &self,
        place: TextDocumentPositionParams,
        params: P,
        in_specification: fn(&Context, P) -> Option<T>,
        in_circuit: impl FnOnce(&Circuit, &Converter, usize, P) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let uri = place.text_document.uri;
        if !self.0.circuits.contains_key(&uri) {
            return self.answer(uri, params, in_specification).await;
        }
        let found =
            self.on_circuit(uri, move |it, convert| in_circuit(it, convert, convert.offset(place.position), params));
        Ok(found.await?.flatten())
    }

    fn get_sweeps(&self, uri: &Uri) -> Vec<Sweep> {
        self.0.documents.get(uri).map(|document| document.sweeps().to_vec()).unwrap_or_default()
    }

    pub async fn parameters(&self, params: DocumentArgument) -> Result<Option<Vec<ParameterInfo>>> {
        self.viewed(params.uri, Text::Latest, |View { snapshot, .. }, convert| {
            let info = |Parameter { name, span, value, is_overridden }| ParameterInfo {
                name,
                value,
                overridden: is_overridden,
                range: convert.range(span),
            };
            parameters(snapshot).into_iter().map(info).collect()
        })
        .await
    }

    pub async fn draw(&self, params: DocumentArgument) -> Result<CircuitResult> {
        circuit::panel::draw(&self.0, params).await
    }

    pub async fn simulate(&self, params: SimulateParams) -> Result<SimulateResult> {
        circuit::panel::simulate(Arc::clone(&self.0), params).await
    }

    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.0.cancel_buttons.get(&params.token).iter().for_each(|cancel| cancel.notify_one());
    }
}

impl LanguageServer for Handlers {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        self.0.initialize(from_proto::features(&params));
        self.0.configuration.initialize(params.initialization_options.unwrap_or_default());
        let mut result = to_proto::initialize_result(self.0.features().encoding);
        for advertise in [completion::advertise, formatting::advertise, navigation::advertise] {
            advertise(&mut result.capabilities);
        }
        // LSP allows these options only for a client that declares the capability.
        if !self.0.features().code_action_literals {
            result.capabilities.code_action_provider = Some(true.into());
        }
        if !self.0.features().prepare_rename {
            result.capabilities.rename_provider = Some(OneOf::Left(true));
        }
        Ok(result)
    }

    async fn initialized(&self, _: InitializedParams) {
        self.0.configuration.update(Value::Null, self.0.features().configuration);
        tokio::task::spawn_blocking(ltlsp_ide::completion::prepare);
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.shut_down().await;
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.0.configuration.update(params.settings, self.0.features().configuration);
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.0.open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        if let Some(mut document) = self.0.documents.get_mut(&uri) {
            document.change(version, params.content_changes, self.0.features().encoding);
        } else if let Some(mut circuit) = self.0.circuits.get_mut(&uri) {
            circuit.change(&self.0, version, params.content_changes);
        } else {
            tracing::info!(uri = uri.as_str(), "ignoring an edit of a file that is not open");
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        if self.0.documents.remove(&uri).is_some() || self.0.circuits.remove(&uri).is_some() {
            self.0.client.publish_diagnostics(uri, Vec::new(), None).await;
        }
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.0.documents.iter().for_each(|document| document.recheck());
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let (place, session) = (params.text_document_position_params.clone(), Arc::clone(&self.0));
        self.answer_in_either(place, params, navigation::hover, move |circuit, convert, offset, _| {
            circuit::hover(circuit, convert, offset, &session.features().client)
        })
        .await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.answer_in_either(
            params.text_document_position_params.clone(),
            params,
            navigation::definition,
            circuit::definition,
        )
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let place = params.text_document_position.clone();
        let mut found = self.answer_in_either(place, params, navigation::references, circuit::references).await?;
        if let Some(found) = found.as_mut().filter(|found| found.len() > MOST_ITEMS) {
            found.truncate(MOST_ITEMS);
            self.0.tell(MessageType::INFO, &format!("Only the first {MOST_ITEMS} references are listed")).await;
        }
        Ok(found)
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        self.answer(params.text_document_position_params.text_document.uri.clone(), params, navigation::highlights)
            .await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.answer(params.text_document.uri.clone(), params, navigation::document_symbols).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.answer(params.text_document_position_params.text_document.uri.clone(), params, navigation::signature_help)
            .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.answer(params.text_document.uri.clone(), params, navigation::folding_ranges).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        self.answer(params.text_document.uri.clone(), params, navigation::selection_ranges).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.answer(params.text_document.uri.clone(), params, navigation::semantic_tokens).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.answer(params.text_document.uri.clone(), params, navigation::semantic_tokens_in).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.feature(params.text_document.uri.clone(), |context| navigation::prepare_rename(context, params))
            .await?
            .unwrap_or(Ok(None))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.feature(params.text_document_position.text_document.uri.clone(), |context| {
            navigation::rename(context, params)
        })
        .await?
        .unwrap_or(Ok(None))
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        let uris: Vec<Uri> = self.0.documents.iter().map(|document| document.key().clone()).collect();
        let mut open = Vec::new();
        for uri in uris {
            open.extend(self.0.view(&uri).await.map(|view| (uri, view)));
        }
        let session = Arc::clone(&self.0);
        off_thread(move || {
            let open: Vec<_> = open.iter().map(|(uri, view)| session.context(uri, view)).collect();
            let features = session.features();
            navigation::workspace_symbols(&open, &features.folders, features.encoding, params)
        })
        .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.answer(params.text_document_position.text_document.uri.clone(), params, completion::completion).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.answer(params.text_document.uri.clone(), params, formatting::formatting).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let sweeps = self.get_sweeps(&params.text_document.uri);
        self.viewed(params.text_document.uri, Text::AsAsked, move |view, convert| {
            code_actions::inlay_hints(view, convert, &sweeps, params.range)
        })
        .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let uri = params.text_document.uri;
        if self.0.circuits.contains_key(&uri) {
            return self.on_circuit(uri, circuit::lenses).await;
        }
        let sweeps = self.get_sweeps(&uri);
        self.viewed(uri, Text::Latest, move |view, convert| code_actions::code_lenses(view, convert, &sweeps)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let (uri, only) = (params.text_document.uri, params.context.only.unwrap_or_default());
        let Features { code_action_literals, apply_edit, .. } = *self.0.features();
        let actions = if self.0.circuits.contains_key(&uri) {
            self.on_circuit(uri, circuit::actions).await?
        } else {
            self.viewed(uri, Text::AsAsked, move |view, convert| {
                code_actions::code_actions(view, convert, params.range, !code_action_literals && apply_edit)
            })
            .await?
        };
        let Some(actions) = actions else { return Ok(None) };
        let requested = actions.into_iter().filter(|action| code_actions::is_wanted(action, &only));
        let encode = |action: CodeAction| {
            if code_action_literals { Some(action.into()) } else { action.command.map(Into::into) }
        };
        Ok(Some(requested.filter_map(encode).collect()))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(Arc::clone(&self.0), params).await
    }
}

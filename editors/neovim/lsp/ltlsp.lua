local circuit = require('ltlsp.circuit')
local commands = require('ltlsp.commands')
local hints = require('ltlsp.hints')
local messages = require('ltlsp.messages')
local requests = require('ltlsp.requests')
local server = require('ltlsp.server')
local verdict = require('ltlsp.verdict')

---@param command lsp.Command
local function execute(command)
  requests.execute(command.command, command.arguments[1])
end

---@type vim.lsp.Config
return {
  cmd = server.start,
  filetypes = { 'tlsf', 'ltl', 'aiger' },
  -- Workspace symbols search this folder. One server serves all files, wherever they lie.
  root_dir = function(_, on_dir) on_dir(vim.fn.getcwd()) end,
  reuse_client = function(client) return client.name == 'ltlsp' and not client:is_stopped() end,
  -- By default Neovim holds back a typist's edits for up to 150 ms, which is longer than most verdicts take.
  flags = { debounce_text_changes = 10 },
  capabilities = { experimental = { ltlspVerdict = true } },
  -- From a code action or a lens, these do the same as from `:Ltlsp`.
  commands = {
    ['ltlsp.keepSolving'] = execute,
    ['ltlsp.setParameters'] = execute,
    ['ltlsp.verify'] = function(command) commands.verify(command.arguments[1]) end,
  },
  handlers = {
    ['$/progress'] = messages.on_progress,
    ['window/showMessage'] = messages.on_message,
    ['window/showDocument'] = circuit.on_show_document,
    ['textDocument/inlayHint'] = hints.on_hints,
    ['ltlsp/verdict'] = verdict.on_verdict,
  },
}

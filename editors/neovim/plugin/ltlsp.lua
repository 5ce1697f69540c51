if vim.g.loaded_ltlsp then
  return
end
vim.g.loaded_ltlsp = true

if vim.fn.has('nvim-0.12') == 0 then
  vim.notify('ltlsp needs Neovim 0.12 or later.', vim.log.levels.ERROR)
  return
end

-- Plugin managers put the repository's root on the runtime path, and this plugin is a sub-folder of it.
-- It goes first, so that the user's own `lsp/ltlsp.lua` and `after/` files are read later and win.
local this_file = vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))
vim.opt.runtimepath:prepend(vim.fs.dirname(vim.fs.dirname(this_file)))

vim.filetype.add({ extension = { tlsf = 'tlsf', ltl = 'ltl', ltlf = 'ltl', aag = 'aiger' } })
vim.lsp.enable('ltlsp')

vim.api.nvim_create_user_command('Ltlsp', function(command) require('ltlsp.commands').run(command.args) end, {
  nargs = '*',
  complete = function(typed, line) return require('ltlsp.commands').complete(typed, line) end,
  desc = 'Generate, simulate, export or verify a circuit, or try parameter values',
})

for name, link in pairs({
  LtlspInput = 'DiagnosticInfo',
  LtlspOutput = 'DiagnosticOk',
  ['@lsp.mod.input.tlsf'] = 'LtlspInput',
  ['@lsp.mod.input.ltl'] = 'LtlspInput',
  ['@lsp.mod.output.tlsf'] = 'LtlspOutput',
  ['@lsp.mod.output.ltl'] = 'LtlspOutput',
}) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

local group = vim.api.nvim_create_augroup('ltlsp', {})

-- It must run before Neovim's own handler, which is defined on attaching and moves the cursor.
vim.api.nvim_create_autocmd('CompleteDone', {
  group = group,
  callback = function()
    if vim.bo.filetype == 'tlsf' then
      require('ltlsp.completion').delete_suffix()
    end
  end,
})

-- Not `on_attach`, which a user's own `on_attach` would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = group,
  callback = function(event)
    if vim.lsp.get_client_by_id(event.data.client_id).name == 'ltlsp' then
      require('ltlsp.hints').enable(event.buf)
      -- An earlier server's verdict may be for other parameter values.
      require('ltlsp.verdict').set(event.buf, nil)
      require('ltlsp.requests').restore_parameters(event.buf, event.data.client_id)
      -- Without this, CTRL-X CTRL-O does not expand the patterns' snippets.
      vim.lsp.completion.enable(true, event.data.client_id, event.buf)
    end
  end,
})

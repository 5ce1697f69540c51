-- Shows the verdict as an inlay hint. Unlike most hints it changes without an edit, which Neovim needs help with.
local M = {}

local group = vim.api.nvim_create_augroup('ltlsp.hints', {})

---@param buffer integer
function M.enable(buffer)
  vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  -- Neovim refreshes only visible buffers, so a verdict that settled out of sight is fetched on return.
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd('BufWinEnter', {
    group = group,
    buffer = buffer,
    callback = function()
      if vim.lsp.inlay_hint.is_enabled({ bufnr = buffer }) then
        vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
      end
    end,
  })
end

--- Neovim draws a line's hints once per edit or refresh. If it redraws between a refresh and its answer, it keeps
--- the old hint for good. So an answer that differs from the last one counts as a refresh.
---@param err lsp.ResponseError?
---@param hints lsp.InlayHint[]?
---@param context lsp.HandlerContext
function M.on_hints(err, hints, context)
  if not err and vim.api.nvim_buf_is_loaded(context.bufnr) then
    local variables = vim.b[context.bufnr]
    if not vim.deep_equal(hints, variables.ltlsp_hints) then
      variables.ltlsp_hints = hints
      vim.lsp.handlers['workspace/inlayHint/refresh'](nil, nil, context)
    end
  end
  vim.lsp.handlers['textDocument/inlayHint'](err, hints, context)
end

return M

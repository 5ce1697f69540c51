-- Opens the circuits and exports that the server writes.
local M = {}

--- The window of this tab page that shows `buffer`, or else the one opened for an earlier circuit.
---@param buffer integer
---@return integer?
local function reusable_window(buffer)
  local earlier
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    local shown = vim.api.nvim_win_get_buf(window)
    if shown == buffer then
      return window
    elseif shown == vim.w[window].ltlsp_circuit and not vim.bo[shown].modified then
      earlier = window
    end
  end
  return earlier
end

--- Opens the circuit beside the specification. The cursor stays, since the user may be typing by now.
---@param params lsp.ShowDocumentParams
---@return lsp.ShowDocumentResult
function M.on_show_document(_, params)
  local buffer = vim.uri_to_bufnr(params.uri)
  vim.bo[buffer].buflisted = true
  local window = reusable_window(buffer) or vim.api.nvim_open_win(buffer, false, { split = 'right', win = -1 })
  vim.api.nvim_win_set_buf(window, buffer)
  vim.w[window].ltlsp_circuit = buffer
  -- The buffer may still hold the circuit that this one replaced.
  vim.cmd.checktime(buffer)
  return { success = true }
end

return M

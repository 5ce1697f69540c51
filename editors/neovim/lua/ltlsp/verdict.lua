-- Keeps each buffer's verdict, for the status line.
local M = {}

---@class ltlsp.Verdict
---@field uri string
---@field version integer
---@field verdict string
---@field parameters table<string, integer>?

---@param buffer integer
---@param verdict ltlsp.Verdict?
function M.set(buffer, verdict)
  if vim.api.nvim_buf_is_loaded(buffer) then
    vim.b[buffer].ltlsp_verdict = verdict
    vim.cmd.redrawstatus({ bang = true })
  end
end

---@param verdict ltlsp.Verdict
function M.on_verdict(_, verdict)
  M.set(vim.uri_to_bufnr(verdict.uri), verdict)
end

--- A verdict counts only while the buffer has the version that it was reached for.
---@param buffer integer
---@return string
function M.describe(buffer)
  local specification = vim.b[buffer].ltlsp_specification
  if specification and vim.api.nvim_buf_is_loaded(specification) then
    buffer = specification
  end
  if vim.bo[buffer].filetype == 'aiger' or #vim.lsp.get_clients({ name = 'ltlsp', bufnr = buffer }) == 0 then
    return ''
  end
  local verdict = vim.b[buffer].ltlsp_verdict
  if not verdict or verdict.version ~= vim.lsp.util.buf_versions[buffer] then
    return 'solving…'
  end
  local values = {}
  for name, value in vim.spairs(verdict.parameters or {}) do
    table.insert(values, ('%s = %d'):format(name, value))
  end
  return verdict.verdict .. (#values > 0 and ' with ' .. table.concat(values, ', ') or '')
end

return M

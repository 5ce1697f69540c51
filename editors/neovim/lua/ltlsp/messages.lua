-- Shows the server's progress and reports without making the user press a key.
local M = {}

--- Says that work has begun, which Neovim by itself does not.
---@param err lsp.ResponseError?
---@param params lsp.ProgressParams
---@param context lsp.HandlerContext
function M.on_progress(err, params, context)
  if params.value.kind == 'begin' then
    vim.api.nvim_echo({ { params.value.title .. '…' } }, false, {})
  end
  vim.lsp.handlers['$/progress'](err, params, context)
end

local is_report_due = false

--- Has the next message cut like a report of success, so that it does not hold back the simulator.
function M.expect_report()
  is_report_due = true
end

--- A report of success that is longer than a line would hold back the circuit behind a "Press ENTER" prompt.
--- It is cut to fit, and is whole in `:messages`.
---@param err lsp.ResponseError?
---@param params lsp.ShowMessageParams
---@param context lsp.HandlerContext
function M.on_message(err, params, context)
  local show = vim.lsp.handlers['window/showMessage']
  local is_good = params.type == vim.lsp.protocol.MessageType.Info
  if not is_good and not is_report_due then
    return show(err, params, context)
  end
  is_report_due = false
  local options = vim.o.messagesopt
  vim.o.messagesopt = options:gsub('hit%-enter', 'wait:0')
  show(err, params, context)
  vim.o.messagesopt = options
  vim.cmd.redraw()
  local line = vim.fn.printf('%.*S', vim.v.echospace, params.message)
  vim.api.nvim_echo({ { line, not is_good and 'ErrorMsg' or nil } }, false, {})
end

return M

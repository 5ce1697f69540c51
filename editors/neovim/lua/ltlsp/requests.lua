-- Asks the server, and tells the user what goes wrong.
local verdict = require('ltlsp.verdict')

local M = {}

--- A command may follow the opening of a file at once, while the server is still starting.
local STARTING_MILLIS = 3000

---@param message string
function M.complain(message)
  vim.notify('ltlsp: ' .. message, vim.log.levels.ERROR)
end

--- Calls `done` with the result, if there is one, or `failed` with the reason.
---@param method string
---@param params table
---@param done fun(result: table)?
---@param failed fun(reason: string)?
function M.send(method, params, done, failed)
  failed = failed or M.complain
  local client
  vim.wait(STARTING_MILLIS, function()
    client = vim.lsp.get_clients({ name = 'ltlsp' })[1]
    return client ~= nil
  end, 10)
  if not client then
    return failed('the server is not running; see :checkhealth ltlsp')
  end
  -- Naming the document's buffer sends its pending edits first.
  local uri = params.uri or params.arguments[1].uri
  client:request(method, params, function(err, result)
    if err and err.code ~= vim.lsp.protocol.ErrorCodes.RequestCancelled then
      failed(err.message)
    elseif result and done then
      done(result)
    end
  end, vim.uri_to_bufnr(uri))
end

--- Runs one of the server's commands.
---@param command string
---@param argument table
---@param done fun(result: table)?
function M.execute(command, argument, done)
  local buffer = vim.uri_to_bufnr(argument.uri)
  -- These change the verdict of an unchanged text.
  local solves_again = command == 'ltlsp.keepSolving' and vim.startswith(verdict.describe(buffer), 'unknown')
  if solves_again or command == 'ltlsp.setParameters' then
    verdict.set(buffer, nil)
  end
  if command == 'ltlsp.setParameters' then
    vim.b[buffer].ltlsp_parameters = argument.values
  end
  M.send('workspace/executeCommand', { command = command, arguments = { argument } }, done)
end

--- Gives a server that has just attached to `buffer` the values that the user was trying with an earlier one.
---@param buffer integer
---@param client_id integer
function M.restore_parameters(buffer, client_id)
  local values = vim.b[buffer].ltlsp_parameters
  if values and next(values) then
    local argument = { uri = vim.uri_from_bufnr(buffer), values = values }
    local params = { command = 'ltlsp.setParameters', arguments = { argument } }
    vim.lsp.get_client_by_id(client_id):request('workspace/executeCommand', params, nil, buffer)
  end
end

--- Cancels every command that is running.
function M.cancel_commands()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'ltlsp' })) do
    for id, request in pairs(client.requests) do
      if request.type == 'pending' and request.method == 'workspace/executeCommand' then
        client:cancel_request(id)
      end
    end
  end
end

return M

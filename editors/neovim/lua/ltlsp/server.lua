-- Finds and starts the language server.
local M = {}

--- Raises an error that says what to do if there is no such program. Neovim shows it as a message.
---@param config vim.lsp.Config
---@return string
function M.program(config)
  local configured = vim.tbl_get(config, 'settings', 'ltlsp', 'serverPath')
  if not configured or configured == '' then
    if vim.fn.executable('ltlsp') == 0 then
      error('ltlsp is not on PATH. Install it, or set ltlsp.serverPath.', 0)
    end
    return vim.fn.exepath('ltlsp')
  end
  local path = vim.fs.normalize(configured, { expand_env = false })
  -- A relative path would run a program from whichever folder is open.
  if vim.fn.isabsolutepath(path) == 0 then
    error(('ltlsp.serverPath must be absolute or start with ~/, but is %s'):format(configured), 0)
  end
  if vim.fn.executable(path) == 0 then
    error(('ltlsp.serverPath names no program: %s'):format(path), 0)
  end
  return path
end

---@param dispatchers vim.lsp.rpc.Dispatchers
---@param config vim.lsp.ClientConfig
---@return vim.lsp.rpc.PublicClient
function M.start(dispatchers, config)
  return vim.lsp.rpc.start({ M.program(config), 'lsp' }, dispatchers, { cwd = config.cmd_cwd, env = config.cmd_env })
end

return M

-- `:checkhealth ltlsp`.
local server = require('ltlsp.server')
local treesitter = require('ltlsp.treesitter')

local M = {}

local function check_server()
  vim.health.start('Server')
  local found, program = pcall(server.program, vim.lsp.config.ltlsp)
  if not found then
    return vim.health.error(program)
  end
  local version = vim.system({ program, '--version' }, { text = true }):wait().stdout
  if not vim.startswith(version, 'ltlsp ') then
    return vim.health.error(program .. ' is not ltlsp', 'Set ltlsp.serverPath to a working ltlsp program.')
  end
  vim.health.ok(('%s, at %s'):format(vim.trim(version), program))
  vim.health.info(#vim.lsp.get_clients({ name = 'ltlsp' }) > 0 and 'running' or 'starts with the first specification')
  vim.health.start('What `ltlsp doctor` finds without your settings')
  vim.health.info(vim.trim(vim.system({ program, 'doctor' }, { text = true }):wait().stdout))
end

function M.check()
  check_server()
  vim.health.start('Tree-sitter (optional)')
  for _, language in ipairs(treesitter.LANGUAGES) do
    if treesitter.is_built(language) then
      vim.health.ok(('the %s parser is built'):format(language))
    else
      vim.health.warn(('the %s parser is missing or out of date'):format(language), 'Run :Ltlsp parsers')
    end
  end
end

return M

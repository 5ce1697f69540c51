-- Builds and registers the tree-sitter parsers, whose sources and queries are in this repository.
local M = {}

M.LANGUAGES = { 'tlsf', 'ltl' }

local grammars = vim.fs.normalize(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)) .. '/../../../../../grammar')

---@param language string
---@return string[]
local function sources(language)
  return vim.fs.find({ 'parser.c', 'scanner.c' }, { path = vim.fs.joinpath(grammars, language, 'src'), limit = 2 })
end

---@param language string
---@return string
local function library(language)
  return vim.fs.joinpath(vim.fn.stdpath('data'), 'ltlsp', language .. '.so')
end

--- A parser from before an update of the plugin might not fit its queries.
---@param language string
---@return boolean
function M.is_built(language)
  local built = vim.fn.getftime(library(language))
  return built >= 0 and vim.iter(sources(language)):all(function(file) return vim.fn.getftime(file) <= built end)
end

---@type table<string, boolean>
local registered = {}

--- Highlights a buffer with tree-sitter if its parser is built. Until then the syntax file does.
---@param buffer integer
function M.start(buffer)
  local language = vim.bo[buffer].filetype
  if not vim.list_contains(M.LANGUAGES, language) or not M.is_built(language) then
    return
  end
  if not registered[language] then
    assert(vim.treesitter.language.add(language, { path = library(language) }))
    for _, name in ipairs({ 'highlights', 'folds' }) do
      local file = vim.fs.joinpath(grammars, language, 'queries', name .. '.scm')
      if vim.uv.fs_stat(file) then
        vim.treesitter.query.set(language, name, vim.fn.readblob(file))
      end
    end
    registered[language] = true
  end
  vim.treesitter.start(buffer, language)
end

--- Compiles both parsers with the C compiler.
function M.build()
  local complain = require('ltlsp.requests').complain
  if vim.fn.executable('cc') == 0 then
    return complain('the parsers need a C compiler, `cc`, on PATH')
  end
  for _, language in ipairs(M.LANGUAGES) do
    local target = library(language)
    vim.fn.mkdir(vim.fs.dirname(target), 'p')
    local command = { 'cc', '-shared', '-fPIC', '-O1', '-I', '.', '-o', target, unpack(sources(language)) }
    local result = vim.system(command, { cwd = vim.fs.joinpath(grammars, language, 'src') }):wait()
    if result.code ~= 0 then
      return complain(('cannot build the %s parser: %s'):format(language, result.stderr))
    end
  end
  vim.tbl_map(M.start, vim.api.nvim_list_bufs())
  vim.notify('ltlsp: the parsers are built')
end

return M

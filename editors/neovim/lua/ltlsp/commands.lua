-- The subcommands of `:Ltlsp`.
local messages = require('ltlsp.messages')
local requests = require('ltlsp.requests')
local simulator = require('ltlsp.simulator')

local M = {}

local FORMATS = { 'aig', 'dot', 'smv', 'svg', 'vcd', 'verilog' }

--- Calls `done` with `uri` if it names a circuit, and otherwise with the one that is now generated from it.
---@param uri string
---@param done fun(circuit: string)
local function with_circuit(uri, done)
  if uri:lower():match('%.a[ai]g$') then
    return done(uri)
  end
  requests.execute('ltlsp.synthesize', { uri = uri, show = false }, function(result) done(result.uri) end)
end

--- Verifies a circuit, and opens any run that it loses in the simulator.
---@param argument { uri: string, specification: string? }
function M.verify(argument)
  messages.expect_report()
  requests.execute('ltlsp.verify', argument, function(result)
    if result.actions and result.actions ~= vim.NIL then
      simulator.open(argument.uri, result.actions)
    end
  end)
end

--- Each gets the current file and its own arguments as one string, and returns its usage if they are wrong.
---@type table<string, fun(uri: string, words: string): string?>
local subcommands = {}

function subcommands.generate(uri, words)
  if not vim.list_contains({ '', 'symbolic', 'neural' }, words) then
    return 'generate [symbolic|neural]'
  end
  local argument = { uri = uri, engine = words ~= '' and words or nil }
  if simulator.current() then
    argument.show = false
    requests.execute('ltlsp.synthesize', argument, function(result) simulator.open(result.uri) end)
  else
    requests.execute('ltlsp.synthesize', argument)
  end
end

function subcommands.simulate(uri)
  with_circuit(uri, simulator.open)
end

function subcommands.export(uri, format)
  local actions = (simulator.current() or {}).actions
  if not vim.list_contains(FORMATS, format) then
    return 'export ' .. table.concat(FORMATS, '|')
  elseif format == 'vcd' and not actions then
    return 'export vcd, in the window of :Ltlsp simulate'
  end
  with_circuit(uri, function(generated)
    requests.execute('ltlsp.export', { uri = generated, format = format, actions = actions })
  end)
end

function subcommands.verify(uri, path)
  M.verify({ uri = uri, specification = path ~= '' and vim.uri_from_fname(vim.fs.abspath(path)) or nil })
end

function subcommands.solve(uri)
  requests.execute('ltlsp.keepSolving', { uri = uri })
end

function subcommands.stop(uri)
  requests.cancel_commands()
  if vim.list_contains({ 'tlsf', 'ltl' }, vim.bo.filetype) then
    requests.execute('ltlsp.stopSolving', { uri = uri })
  end
end

function subcommands.set(uri, words)
  local values = vim.empty_dict()
  local rest = words:gsub('([^%s=]+)%s*=%s*(%-?%d+)', function(name, value)
    values[name] = tonumber(value)
    return ''
  end)
  if rest:match('%S') then
    return 'set [NAME=VALUE ...]'
  end
  -- A refused name would bring no new verdict to the status line.
  requests.send('ltlsp/parameters', { uri = uri }, function(parameters)
    for name in pairs(values) do
      if not vim.iter(parameters):any(function(parameter) return parameter.name == name end) then
        return requests.complain('this file has no parameter ' .. name)
      end
    end
    requests.execute('ltlsp.setParameters', { uri = uri, values = values })
  end)
end

function subcommands.sweep(uri, words)
  local name, from, to = words:match('^(%S+)%s+(%-?%d+)%s+(%-?%d+)$')
  name = name or words:match('^%S+$')
  if not name then
    return 'sweep NAME [FROM TO]'
  end
  requests.execute('ltlsp.sweep', { uri = uri, parameter = name, from = tonumber(from), to = tonumber(to) })
end

function subcommands.parsers()
  require('ltlsp.treesitter').build()
end

---@return string[]
local function names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

---@param line string what follows `:Ltlsp`
function M.run(line)
  local name, words = line:match('^%s*(%S*)%s*(.-)%s*$')
  local usage = table.concat(names(), '|')
  if subcommands[name] then
    local shown = simulator.current()
    usage = subcommands[name](shown and shown.uri or vim.uri_from_bufnr(0), words)
  end
  if usage then
    requests.complain('write :Ltlsp ' .. usage)
  end
end

---@param typed string the word at the cursor
---@param line string
---@return string[]
function M.complete(typed, line)
  local name = line:match('^%S+%s+(%S+)%s')
  if name == 'verify' then
    return vim.fn.getcompletion(typed, 'file')
  end
  local choices = not name and names() or ({ export = FORMATS, generate = { 'neural', 'symbolic' } })[name] or {}
  return vim.tbl_filter(function(choice) return vim.startswith(choice, typed) end, choices)
end

return M

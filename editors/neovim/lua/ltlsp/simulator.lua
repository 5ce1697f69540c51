-- The simulator in a split. It keeps the user's actions; the server simulates them and lays out the text.
local requests = require('ltlsp.requests')

local M = {}

local KEYS = ' <CR> toggle or jump   s step   u undo   r reset   q close'
local HIGHLIGHTS = {
  title = 'Title',
  stale = 'DiagnosticWarn',
  ruler = 'LineNr',
  input = 'LtlspInput',
  output = 'LtlspOutput',
  note = 'Comment',
  failure = 'DiagnosticError',
}
local namespace = vim.api.nvim_create_namespace('ltlsp.simulator')

---@class ltlsp.Line
---@field text string
---@field kind string
---@field signal integer?
---@field location lsp.Location?

---@class ltlsp.Session
---@field buffer integer
---@field uri string
---@field actions (string|table)[]
---@field question integer counts the requests, of which only the latest is shown
---@field lines ltlsp.Line[]
---@field revision integer?

---@type ltlsp.Session?
local session

---@param shown ltlsp.Session
---@param lines ltlsp.Line[]
---@param role string?
local function draw(shown, lines, role)
  local buffer, window, first = shown.buffer, vim.fn.bufwinid(shown.buffer), #shown.lines == 0
  shown.lines = lines
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.tbl_map(function(line) return line.text end, lines))
  vim.bo[buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  -- Colours are those of the specification, whose outputs a counter-strategy reads.
  local swapped = role == 'counter-strategy' and { input = 'output', output = 'input' } or {}
  for row, line in ipairs(lines) do
    local group = HIGHLIGHTS[swapped[line.kind] or line.kind]
    vim.api.nvim_buf_set_extmark(buffer, namespace, row - 1, 0, { end_col = #line.text, hl_group = group })
    if first and window ~= -1 and line.kind == 'input' then
      vim.api.nvim_win_set_cursor(window, { row, 0 })
      first = false
    end
  end
end

local function update()
  local shown = session
  if not shown then
    return
  end
  shown.question = shown.question + 1
  local question, window = shown.question, vim.fn.bufwinid(shown.buffer)
  local width = window ~= -1 and vim.api.nvim_win_get_width(window) or nil
  local function if_latest(callback)
    return function(answer)
      return session == shown and question == shown.question and callback(answer)
    end
  end
  local function ask(actions, done, failed)
    local params = { uri = shown.uri, actions = actions, width = width }
    requests.send('ltlsp/simulate', params, if_latest(done), if_latest(failed))
  end
  local function complain(reason)
    draw(shown, { { text = reason:gsub('%c', ' '), kind = 'failure' } })
  end
  local function has_changed(run)
    return shown.revision ~= nil and shown.revision ~= run.revision
  end
  local function show(run)
    if has_changed(run) then
      shown.revision, shown.actions = run.revision, {}
      return update()
    end
    shown.revision = run.revision
    -- The status line of this window shows the specification's verdict.
    local specification = run.specification ~= vim.NIL and run.specification
    vim.b[shown.buffer].ltlsp_specification = specification and vim.uri_to_bufnr(specification) or nil
    draw(shown, run.text, run.role)
  end
  ask(shown.actions, show, function(reason)
    -- The actions may name an input that a changed circuit has lost.
    ask({}, function(start)
      if has_changed(start) then
        show(start)
      else
        complain(reason)
      end
    end, complain)
  end)
end

---@param action string|table
local function act(action)
  table.insert(session.actions, action)
  update()
end

--- Toggles the input under the cursor, or goes to the property that the line names.
local function choose()
  local line = session.lines[vim.fn.line('.')] or {}
  if line.kind == 'input' then
    act({ toggle = line.signal })
  elseif line.location then
    local encoding = vim.lsp.get_clients({ name = 'ltlsp' })[1].offset_encoding
    vim.cmd.wincmd('p')
    vim.lsp.util.show_document(line.location, encoding, { reuse_win = true })
  end
end

---@return integer
local function create_buffer()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'ltlsp://simulator')
  vim.bo[buffer].bufhidden, vim.bo[buffer].undolevels, vim.bo[buffer].modifiable = 'wipe', -1, false
  for key, action in pairs({ s = 'step', u = 'undo', r = 'reset' }) do
    vim.keymap.set('n', key, function() act(action) end, { buffer = buffer, nowait = true, desc = action })
  end
  vim.keymap.set('n', '<CR>', choose, { buffer = buffer, desc = 'toggle or jump' })
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = buffer, nowait = true, desc = 'close' })

  local group = vim.api.nvim_create_augroup('ltlsp.simulator', {})
  -- The server has heard of an edit to the specification or the circuit once it sends that file's diagnostics.
  local changes = { 'DiagnosticChanged', 'LspAttach', 'WinResized', 'FocusGained' }
  vim.api.nvim_create_autocmd(changes, { group = group, callback = update })
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = buffer,
    callback = function()
      session = nil
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
  return buffer
end

--- Shows the circuit at `uri` after `actions`, in place of any other.
---@param uri string
---@param actions (string|table)[]?
function M.open(uri, actions)
  if session then
    vim.api.nvim_buf_delete(session.buffer, {})
  end
  local buffer = create_buffer()
  session = { buffer = buffer, uri = uri, actions = actions or {}, question = 0, lines = {} }
  local window = vim.api.nvim_open_win(buffer, true, { split = 'below', win = -1, style = 'minimal' })
  local options = vim.wo[window][0]
  options.wrap, options.linebreak, options.winbar = true, true, KEYS
  vim.bo[buffer].filetype = 'ltlsp-simulator'
  update()
end

--- The circuit and the actions in the current buffer, if it is the simulator.
---@return ltlsp.Session?
function M.current()
  return session and session.buffer == vim.api.nvim_get_current_buf() and session or nil
end

return M

-- Neovim's built-in completion ignores the part of an item's range that follows the cursor.
local M = {}

--- Deletes that part for the item that has just been inserted. The server gives its length.
function M.delete_suffix()
  local item = vim.tbl_get(vim.v.completed_item, 'user_data', 'nvim', 'lsp', 'completion_item')
  local length = item and vim.tbl_get(item, 'data', 'suffixLength')
  local is_snippet = item and item.insertTextFormat == vim.lsp.protocol.InsertTextFormat.Snippet
  -- A snippet is expanded only if it is accepted.
  if length and (vim.v.event.reason == 'accept' or not is_snippet) then
    local row, column = unpack(vim.api.nvim_win_get_cursor(0))
    vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + length, {})
  end
end

return M

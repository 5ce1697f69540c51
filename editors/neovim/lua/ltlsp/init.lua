-- What a user's configuration may call.
local M = {}

--- The verdict of a buffer, for a status line. It is empty where there is no specification.
---@param buffer integer? by default the current one
---@return string
function M.status(buffer)
  return require('ltlsp.verdict').describe(buffer or vim.api.nvim_get_current_buf())
end

return M

-- Neovim's plugin managers load this folder of a repository. The plugin itself is in editors/neovim.
local repository = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h')
dofile(repository .. '/editors/neovim/plugin/ltlsp.lua')

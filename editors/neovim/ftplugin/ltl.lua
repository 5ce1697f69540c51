vim.bo.commentstring = '# %s'
vim.bo.comments = ':#,s1:/*,mb:*,ex:*/,://'
vim.b.undo_ftplugin = 'setlocal commentstring< comments< | call v:lua.vim.treesitter.stop()'
require('ltlsp.treesitter').start(vim.api.nvim_get_current_buf())

-- Works `clyde lsp` through Neovim's own client, and writes what came of each step to results.json.
local results = {}
local patience = 120000

local function await(what, condition)
  assert(vim.wait(patience, condition, 10), "waited in vain for " .. what)
end

local function place(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search([[\V]] .. word, "c") > 0, word)
  return vim.lsp.util.make_position_params(0, "utf-16")
end

local function session()
  vim.cmd("edit k.cl")
  local id = vim.lsp.start_client({ cmd = { vim.env.CLYDE, "lsp" }, flags = { debounce_text_changes = 0 } })
  vim.lsp.buf_attach_client(0, id)
  local client = vim.lsp.get_client_by_id(id)
  local function ask(method, params)
    local answer = client.request_sync(method, params, patience, 0)
    return answer.result or (answer.err and answer.err.message)
  end
  local document = vim.lsp.util.make_text_document_params()

  await("a mistake", function() return #vim.diagnostic.get(0) > 0 end)
  local mistake = vim.diagnostic.get(0)[1]
  results.marked = vim.api.nvim_buf_get_text(0, mistake.lnum, mistake.col, mistake.end_lnum, mistake.end_col, {})[1]
  local at = place("widht").position
  local actions = ask("textDocument/codeAction",
    { textDocument = document, range = { start = at, ["end"] = at }, context = { diagnostics = {} } })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, "utf-16")
  await("the cure", function() return #vim.diagnostic.get(0) == 0 end)

  results.hover = ask("textDocument/hover", place("TILE")).contents.value
  results.definition = ask("textDocument/definition", place("twice")).uri:match("[^/]*$")
  results.signature = ask("textDocument/signatureHelp", place("x[i])")).signatures[1].label
  results.completes = #vim.tbl_filter(function(item) return item.label == "width" end,
    ask("textDocument/completion", place("width)  //")))
  results.symbol = ask("textDocument/documentSymbol", { textDocument = document })[1].name
  results.references = #ask("textDocument/references", place("twice"))

  results.verdict = ask("workspace/executeCommand", { command = "clyde.check", arguments = { document.uri } })
  await("a finding", function() return #vim.diagnostic.get(0) > 0 end)
  results.finding = vim.diagnostic.get(0)[1].lnum + 1
  results.profile = ask("workspace/executeCommand", { command = "clyde.profile", arguments = { document.uri } })

  results.refusal = ask("textDocument/rename", vim.tbl_extend("force", place("width"), { newName = "x" }))
  vim.lsp.util.apply_workspace_edit(
    ask("textDocument/rename", vim.tbl_extend("force", place("width"), { newName = "count" })), "utf-16")
  vim.lsp.util.apply_text_edits(ask("textDocument/formatting", { textDocument = document, options = { tabSize = 4 } }),
    vim.api.nvim_get_current_buf(), "utf-16")
  vim.cmd("wall")
end

local _, failure = pcall(session)
results.failure = failure
vim.fn.writefile({ vim.fn.json_encode(results) }, "results.json")
vim.cmd("qall!")

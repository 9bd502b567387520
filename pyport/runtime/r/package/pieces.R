# Run a package's examples, tests and vignettes for the calls that they make.

# The code of each help page's examples, less what is marked not to run.
example_code <- function(unbuilt) {
  pages <- if (length(unbuilt)) {
    lapply(unbuilt, function(page) attempt(tools::parse_Rd(textConnection(page), encoding = "UTF-8")))
  } else {
    attempt(tools::Rd_db(studied$name, lib.loc = dirname(getNamespaceInfo(studied$home, "path"))))
  }
  file <- tempfile()
  code <- lapply(Filter(length, pages), function(page) {
    unlink(file)
    attempt(tools::Rd2ex(page, file, commentDontrun = TRUE))
    if (file.exists(file)) valid_text(readLines(file, encoding = "UTF-8"))
  })
  Filter(length, code)
}

# Gives the first thing that went wrong, or "". A statement that fails does not stop the next.
run_piece <- function(code, helpers, is_test, seconds) {
  trouble <- ""
  deadline <- proc.time()[[3L]] + seconds
  run <- function(statements, where) {
    for (at in seq_along(statements)) {
      left <- deadline - proc.time()[[3L]]
      if (left <= 0) return()
      setTimeLimit(elapsed = left)
      tryCatch(eval(statements[[at]], where), error = function(failure) {
        if (!nzchar(trouble)) trouble <<- valid_text(conditionMessage(failure))
      })
    }
  }
  on.exit(setTimeLimit())
  sink(nullfile())
  tryCatch(suppressMessages(suppressWarnings({
    statements <- parse(text = c(helpers, code), keep.source = FALSE, encoding = "UTF-8")
    stand_ins <- stand_ins_for_tests(if (is_test) all.names(statements), run)
    if (is_test) {
      # Tests see the package's private functions too.
      run(lapply(statements, without_framework, names(stand_ins)), new.env(parent = list2env(stand_ins, parent = studied$home)))
    } else {
      attach(stand_ins, name = "pyport:stand-ins", warn.conflicts = FALSE)
      run(statements, globalenv())
    }
  })), pyport_skip = function(skip) NULL, error = function(failure) trouble <<- valid_text(conditionMessage(failure)))
  if (proc.time()[[3L]] >= deadline) paste("it did not end within", seconds, "s") else trouble
}

# Expectations only evaluate what they are given. So neither testthat nor tinytest has to be
# installed, and a test that fails still makes all its calls.
stand_ins_for_tests <- function(names, run) {
  skip <- function(...) stop(structure(list(message = "skipped", call = NULL), class = c("pyport_skip", "condition")))
  if (is.null(names)) return(list(q = skip, quit = skip))
  pass <- function(...) invisible()
  block <- function(desc, code, ...) {
    code <- substitute(code)
    where <- new.env(parent = parent.frame())
    tryCatch(run(if (head_name(code) == "{") as.list(code)[-1L] else list(code), where), pyport_skip = function(skip) NULL)
  }
  expect <- function(...) {
    values <- lapply(seq_len(min(...length(), 2L)), function(at) tryCatch(...elt(at), error = function(failure) NULL))
    invisible(if (length(values)) values[[1L]])
  }
  attaching <- function(attach) function(package, ...) {
    call <- sys.call()
    call[[1L]] <- attach
    is_framework <- !missing(package) && deparse1(substitute(package)) %in% c("testthat", "tinytest", '"testthat"', '"tinytest"')
    if (is_framework) invisible(TRUE) else eval(call, parent.frame())
  }
  found <- list(
    test_that = block, describe = block, it = block, q = skip, quit = skip, skip = skip, exit_file = skip,
    skip_if = function(condition, ...) if (isTRUE(condition)) skip(),
    skip_if_not = function(condition, ...) if (!isTRUE(condition)) skip(),
    exit_if_not = function(...) if (!all(...)) skip(),
    skip_if_not_installed = function(pkg, ...) if (!requireNamespace(pkg, quietly = TRUE)) skip(),
    skip_if_offline = skip, at_home = function() TRUE, test_path = function(...) file.path(".", ...),
    library = attaching(library), require = attaching(require))
  found[grep("^(expect_|check(Equals|True|Identical|Exception))", names, value = TRUE)] <- list(expect)
  idle <- grep("^(skip_on_|skip_unless_|local_edition$|context$|using$|test_check$|test_package$|succeed$|fail$)", names, value = TRUE)
  found[idle] <- list(pass)
  found[setdiff(names(found), names(studied$home))]
}

# testthat::expect_equal becomes expect_equal.
without_framework <- function(code, names) {
  if (!is.call(code) || !any(c("testthat", "tinytest") %in% all.names(code))) return(code)
  if (head_name(code) == "::") return(if (as.character(code[[3L]]) %in% names) as.name(code[[3L]]) else code)
  as.call(lapply(as.list(code), without_framework, names))
}

# A package's exported functions, with a probe on each of their statements.

studied <- new.env(parent = emptyenv())
# These only show an object, so their methods have no value to compare.
showing_generics <- c("print", "plot", "lines", "points", "str", "cat", "knit_print", "autoplot", "image", "pairs")

# Load it, and describe each export. A method of one of its own generics is a part of that generic.
open_package <- function(name, library) {
  if (nzchar(library)) baseline$libraries <<- .libPaths(c(library, .libPaths()))
  home <- suppressMessages(loadNamespace(name))
  # Compiling a function that has been given probes costs more than most examples do.
  compiler::enableJIT(0L)
  registered <- getNamespaceInfo(home, "S3methods")
  methods <- data.frame(generic = as.character(registered[, 1L]), class = as.character(registered[, 2L]), name = as.character(registered[, 3L]))
  methods <- methods[vapply(methods$name, function(method) is.function(home[[method]]), NA), ]
  is_own <- function(export) {
    f <- home[[export]]
    inherits(f, c("R6ClassGenerator", "refObjectGenerator", "classGeneratorFunction")) || typeof(f) == "closure" || is.primitive(f)
  }
  exports <- Filter(is_own, grep("^\\.__", getNamespaceExports(home), invert = TRUE, value = TRUE))
  foreign <- methods$name[!methods$generic %in% c(exports, showing_generics)]
  names <- sort(union(exports, foreign), method = "radix")
  list2env(list(name = name, home = home, methods = methods, exports = sapply(names, new_export, home, methods, simplify = FALSE)), studied)
  list(version = as.character(getNamespaceVersion(home)), folder = getNamespaceInfo(home, "path"),
       exports = lapply(studied$exports, describe_export))
}

new_export <- function(name, home, methods) {
  export <- new.env(parent = emptyenv())
  is_generic <- typeof(home[[name]]) == "closure" && "UseMethod" %in% all.names(body(home[[name]]))
  unregistered <- if (is_generic) Filter(function(other) is.function(home[[other]]), names(home)[startsWith(names(home), paste0(name, "."))])
  parts <- unique(c(name, methods$name[methods$generic == name], sort(as.character(unregistered))))
  as_method <- methods[methods$name == name, ]
  list2env(list(name = name, originals = mget(parts, home), generic = as_method$generic[1L], class = as_method$class[1L],
                statements = list(), reached = new.env(parent = emptyenv())), export)
}

describe_export <- function(export) {
  defaults <- function(f) {
    given <- if (is.function(f)) formals(args(f))
    vapply(given, function(default) valid_text(deparse(default, width.cutoff = 500L)), "")
  }
  list(formals = lapply(export$originals, defaults), generic = export$generic, class = export$class)
}

# What the fuzzer aims at.
code_of_export <- function(name) {
  parts <- Filter(function(f) typeof(f) == "closure", studied$exports[[name]]$originals)
  as_text <- function(code) valid_text(unlist(lapply(code, deparse, width.cutoff = 500L)))
  c(list(body = as_text(lapply(parts, body)), definition = as_text(utils::head(parts, 1L))), constants_in(parts))
}

# `watch` may wrap the body of the export itself.
probe_export <- function(export, watch = function(code, f) code) {
  export$statements <- list()
  for (part in names(export$originals)) {
    f <- export$originals[[part]]
    if (typeof(f) != "closure" || (isS4(f) && !inherits(f, "standardGeneric"))) next
    code <- probed_block(body(f), export)
    if (part == export$name) code <- watch(code, f)
    rebind_in_package(part, with_body(f, code, environment(studied$home[[part]])))
  }
}

with_body <- function(f, code, home) {
  changed <- as.function(c(formals(f), list(code)), home)
  attributes(changed) <- attributes(f)[names(attributes(f)) != "srcref"]
  if (isS4(f)) asS4(changed) else changed
}

rebind_in_package <- function(name, f) {
  attached <- paste0("package:", studied$name)
  for (place in c(studied$home, if (attached %in% search()) as.environment(attached))) {
    if (!exists(name, place, inherits = FALSE)) next
    unlockBinding(name, place)
    assign(name, f, place)
    lockBinding(name, place)
  }
  for (at in which(studied$methods$name == name)) attempt(registerS3method(studied$methods$generic[at], studied$methods$class[at], f, studied$home))
}

probed_block <- function(code, export) {
  statements <- if (head_name(code) == "{") as.list(code)[-1L] else list(code)
  probed <- lapply(statements, function(statement) {
    at <- length(export$statements) + 1L
    export$statements[at] <- list(statement)
    # A primitive, so that a probe adds no frame and next to no time.
    list(as.call(list(`[[<-`, export$reached, as.character(at), TRUE)), probed_inside(statement, export))
  })
  as.call(c(as.name("{"), unlist(probed, recursive = FALSE)))
}

# Only control flow is entered, since any other call may take its arguments as code.
probed_inside <- function(code, export) {
  head <- head_name(code)
  if (head == "{") return(probed_block(code, export))
  places <- seq_along(if (is.call(code)) code)
  blocks <- switch(head, `if` = , switch = places[-(1:2)], `for` = 4L, `while` = , `function` = 3L, `repeat` = 2L)
  values <- switch(head, `<-` = , `=` = 3L, return = , invisible = , `(` = places[-1L])
  for (at in c(blocks, values)) {
    if (is.null(code[[at]]) || identical(code[[at]], quote(expr = ))) next
    code[[at]] <- if (at %in% blocks) probed_block(code[[at]], export) else probed_inside(code[[at]], export)
  }
  code
}

# The numbers of the statements that have run since this was last asked.
take_reached <- function(export) {
  reached <- names(export$reached)
  rm(list = reached, envir = export$reached)
  sort(as.integer(reached))
}

statements_of_export <- function(name) {
  export <- studied$exports[[name]]
  first_lines <- vapply(export$statements, function(code) valid_text(deparse(code, width.cutoff = 80L, nlines = 1L)), "")
  list(code = first_lines, reached = take_reached(export))
}

# The settings that every session starts with, and the way back to them.

baseline <- NULL
collation <- "C"

set_up <- function(wanted_collation) {
  if (!l10n_info()$`UTF-8`) refuse("R could not use a UTF-8 locale. Install C.UTF-8 on this machine.")
  collation <<- wanted_collation
  set_collation()
  options(device = function(...) grDevices::pdf(NULL), keep.source = TRUE, useFancyQuotes = FALSE)
  baseline <<- list(options = options(), search = search(), variables = Sys.getenv(),
                    locale = Sys.getlocale(), libraries = .libPaths(), rng = RNGkind(),
                    connections = getAllConnections())
  keep_package_settings()
}

set_collation <- function() {
  if (collation == "C") return(Sys.setlocale("LC_COLLATE", "C"))
  # ICU has every language built in, where a system locale that is missing would quietly mean C.
  if (!capabilities("ICU")) refuse("This R was built without ICU, so collation can only be \"C\".")
  icuSetCollate(locale = collation)
  if (icuGetCollate("valid") %in% c("root", "unknown", "ICU not in use", "")) {
    refuse("R knows no collation \"", collation, "\". Use \"C\" or a locale such as \"en_US\".")
  }
}

# A package sets its options once, on loading, and stays loaded. They join the baseline, or the
# package would be broken for every test after the first.
keep_package_settings <- function() {
  load <- loadNamespace
  replace_in_base("loadNamespace", function(...) {
    before <- list(options = names(.Options), variables = names(Sys.getenv()))
    watching <- watching_files
    watching_files <<- FALSE
    # Some packages compute tables as they load, and stop if a value is rounded past its bound.
    direction <- round_towards("nearest")
    on.exit({
      round_towards(direction)
      watching_files <<- watching
      added <- setdiff(names(.Options), before$options)
      baseline$options[added] <<- options()[added]
      variables <- Sys.getenv()
      added <- setdiff(names(variables), before$variables)
      baseline$variables[added] <<- variables[added]
    })
    load(...)
  })
}

# FALSE when only a new process would be clean.
reset_state <- function(folder) {
  variables <- names(globalenv())
  # S4 classes and methods also live in tables of the methods package.
  if (any(grepl("^\\.__[CT]__", variables))) return(FALSE)
  while (sink.number() > 0L) sink()
  sink(type = "message")
  for (open in setdiff(getAllConnections(), baseline$connections)) close(getConnection(open))
  grDevices::graphics.off()
  for (name in setdiff(search(), baseline$search)) detach(name, character.only = TRUE, force = TRUE)
  added <- setdiff(names(.Options), names(baseline$options))
  options(c(baseline$options, sapply(added, function(name) NULL, simplify = FALSE)))
  restore_variables()
  .libPaths(baseline$libraries)
  set_collation()
  RNGkind(baseline$rng[1L], baseline$rng[2L], baseline$rng[3L])
  rm(list = names(globalenv()), envir = globalenv())
  release_all_handles()
  files_written <<- character()
  setwd(folder)
  identical(search(), baseline$search) && identical(Sys.getlocale(), baseline$locale)
}

restore_variables <- function() {
  now <- Sys.getenv()
  if (identical(now, baseline$variables)) return()
  Sys.unsetenv(setdiff(names(now), names(baseline$variables)))
  do.call(Sys.setenv, as.list(baseline$variables))
}

describe_r <- function(packages) {
  versions <- vapply(Filter(function(name) nzchar(system.file(package = name)), as.character(packages)), function(name) {
    format(utils::packageVersion(name))
  }, "")
  c(list(R = format(getRversion()), BLAS = basename(extSoftVersion()[["BLAS"]]),
         collation = collation), as.list(versions))
}

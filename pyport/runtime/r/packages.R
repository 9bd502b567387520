# Tell the parent of packages that a script asks for and that are not there. It may supply them.

watch_packages <- function() {
  load <- loadNamespace
  replace_in_base("loadNamespace", function(package, ...) {
    ask_for(as.character(package)[[1L]], is_asked_by_script(sys.nframe()))
    load(package, ...)
  })
  attaching <- library
  asking <- bquote(if (!missing(package)) {
    .(ask_for)(if (character.only) package else as.character(substitute(package)), .(is_asked_by_script)(sys.nframe()))
  })
  body(attaching) <- call("{", asking, body(attaching))
  replace_in_base("library", attaching)
  # Nothing is ever installed into the user's library.
  installing <- function(pkgs, ...) for (name in basename(pkgs)) ask_for(name, TRUE)
  for (home in list(asNamespace("utils"), as.environment("package:utils"))) {
    unlockBinding("install.packages", home)
    assign("install.packages", installing, envir = home)
  }
}

ask_for <- function(name, is_needed) {
  if (!is.character(name) || length(name) != 1L || !grepl("^[A-Za-z][A-Za-z0-9.]*$", name)) return()
  if (isNamespaceLoaded(name) || Sys.getpid() != script$pid) return()
  was <- watching_files
  watching_files <<- FALSE
  on.exit(watching_files <<- was)
  if (length(find.package(name, quiet = TRUE))) return()
  supplied <- decode(converse(encode(list(missing = name, is_needed = is_needed))))
  if (length(supplied$libraries)) .libPaths(c(supplied$libraries, .libPaths()))
  if (length(supplied$variables)) do.call(Sys.setenv, supplied$variables)
}

# As opposed to by a package, which may only be trying its luck, or through requireNamespace().
is_asked_by_script <- function(at) {
  parents <- sys.parents()
  while ((at <- min(parents[at], at - 1L)) > 0L) {
    if (identical(sys.function(at), requireNamespace)) return(FALSE)
    top <- topenv(sys.frame(at))
    if (!identical(top, .BaseNamespaceEnv) && !identical(top, baseenv())) return(!isNamespace(top))
  }
  TRUE
}

loaded_versions <- function() {
  names <- Filter(function(name) !identical(utils::packageDescription(name, fields = "Priority"), "base"), loadedNamespaces())
  sapply(sort(names, method = "radix"), described_package, simplify = FALSE)
}

# Its version, and its origin if that is no repository, as sources/lock.py reads them.
described_package <- function(name) {
  fields <- unlist(utils::packageDescription(name))
  origin <- c(grep("^[0-9a-f]{7,40}$", fields[c("RemoteSha", "GithubSHA1")], value = TRUE),
              grep("^(x?git(2r|hub|lab)?|bitbucket|local|url)$", tolower(fields["RemoteType"]), value = TRUE))
  paste0(getNamespaceVersion(name), if (length(origin)) paste0(" (", origin[[1L]], ")"))
}

# Rewrite expressions so that what they show, format and pass down a pipeline is observed.
#
# A function can see the code of its arguments, so only those of the functions listed here are
# touched: they use the value and nothing else.

shows_all <- c("cat", "message", "cat_line", "packageStartupMessage")
shows_first <- c("print", "writeLines", "write", "show", "printCoefmat", "print.data.frame", "print.default",
                 "print.table", "pander", "inform", "display")
formats_all <- c("sprintf", "paste", "paste0", "gettextf", "str_c")
formats_first <- c("format", "formatC", "prettyNum", "toString", "as.character", "noquote", "format.pval",
                   "percent", "comma", "dollar", "number", "kable", "kbl", "gt", "flextable", "xtable", "toJSON")
rounders <- c("round", "signif")
# Besides, these run their arguments' code in an ordinary way, so it may hold statements.
evaluators <- c("(", "if", "for", "while", "repeat", "<-", "=", "<<-", "return", "invisible", "switch", "c", "list",
                "try", "tryCatch", "withCallingHandlers", "suppressWarnings", "suppressMessages", "local",
                "suppressPackageStartupMessages", "with", "system.time", "unlist", "unname", "t", "do.call",
                "lapply", "sapply", "vapply", "mapply", "tapply", "apply", "Map", "Reduce", "Filter", "outer",
                "Vectorize", "optim", "optimize", "optimise", "uniroot", "integrate", "nlm", "R6Class", "structure",
                "setMethod", "+", "-", "*", "/", "&&", "||", "rbind", "cbind", "setNames")
verbs <- c("filter", "mutate", "transmute", "select", "rename", "arrange", "summarise", "summarize", "reframe",
           "group_by", "ungroup", "count", "tally", "distinct", "slice", "slice_max", "slice_min", "slice_head",
           "left_join", "inner_join", "right_join", "full_join", "anti_join", "semi_join", "pivot_longer",
           "pivot_wider", "drop_na", "replace_na", "fill", "complete", "unnest", "nest", "separate", "pull",
           "relocate", "rowwise", "group_modify", "bind_rows", "subset", "transform", "merge", "na.omit", "head",
           "tail", "sort", "unique", "as_tibble", "prop.table", "sum", "mean")
mappers <- "^([ip]?(map|walk)2?(_[a-z]+)?|reduce|accumulate|group_(map|walk|modify))$"
pipes <- c("%>%", "%T>%", "%$%")

tapped <- function(code, setting, kind, role = "value", inner = watch_expression) {
  point <- add_point(setting, kind, role, code_text(code))
  point$remaining <- if (role == "operand" && !setting$showing) most_formatted else most_shown
  if (head_name(code) %in% pipes) point$stage <- head_name(code[[3L]]) else if (kind == "step") point$stage <- head_name(code)
  rewritten <- inner(code, setting)
  describe_point(point, rewritten)
  hook_call("tap", point, rewritten)
}

watch_expression <- function(code, setting) {
  if (!is.call(code)) return(code)
  head <- head_name(code)
  if (head == "function") return(watch_function(code, setting))
  if (head == "{") return(watch_block(code, setting))
  if (head %in% pipes) return(watch_pipe(code, setting))
  if (is_show(code, head)) return(watch_show(code, setting, head))
  positions <- given_positions(code)
  if (head %in% c(formats_all, formats_first)) {
    for (i in values_among(code, positions, head %in% formats_all)) code[[i]] <- operand(code[[i]], setting)
  } else if (head %in% c("glue", "str_glue")) {
    code <- watch_template(code, setting)
  } else if (head == "replicate" && length(code) > 2L) {
    code[3L] <- list(watch_repeated(code[[3L]], setting))
  } else if (head %in% c("%do%", "capture.output")) {
    code[length(code)] <- list(watch_statement(code[[length(code)]], unwatched(setting)))
  } else if (head %in% evaluators || grepl(mappers, head)) {
    positions <- if (head %in% assignment_calls) 3L else call_positions(code)
    parts <- as.list(code)
    parts[positions] <- lapply(parts[positions], watch_argument, setting, head)
    code <- `attributes<-`(as.call(parts), attributes(code))
  } else if (head %in% c(verbs, rounders) && identical(values_among(code, positions, FALSE), 2L)) {
    code[2L] <- list(stage(code[[2L]], setting))
  }
  code
}

# The fields of a template are operands, as those of sprintf() are. glue hands the text of each to
# its transformer, so the template stays as it is. Named arguments may change how that is read.
watch_template <- function(code, setting) {
  parts <- as.list(code)[-1L]
  if (!is.null(names(parts)) || !all(vapply(parts, is.character, NA)) || !(setting$watched || setting$showing)) return(code)
  template <- gsub("{{", "", paste(unlist(parts), collapse = ""), fixed = TRUE)
  texts <- unique(unlist(regmatches(template, gregexpr("(?<=\\{)[^{}]+(?=\\})", template, perl = TRUE))))
  fields <- Filter(Negate(is.null), sapply(texts, function(text) attempt(str2lang(text)), simplify = FALSE))
  if (!length(fields)) return(code)
  transformer <- function(text, envir) {
    if (text %in% names(fields)) eval(fields[[text]], envir) else glue::identity_transformer(text, envir)
  }
  environment(transformer) <- list2env(list(fields = lapply(fields, operand, setting)), parent = baseenv())
  `[[<-`(code, ".transformer", transformer)
}

watch_argument <- function(code, setting, head) {
  if (head_name(code) == "~" && length(code) == 2L && grepl(mappers, head)) {
    return(`[<-`(code, 2L, list(watch_statement(code[[2L]], unwatched(setting)))))
  }
  watch_expression(code, if (head %in% c("for", "while", "repeat")) unwatched(setting) else setting)
}

watch_repeated <- function(code, setting) {
  plain <- watch_statement(code, unwatched(setting))
  if (!setting$watched || head_name(code) != "{") return(plain)
  setting <- behind_gate(setting, describe_point(add_point(setting, "step", "condition", "replicate"), NULL))
  hooked_block(setting, code, gated(setting$gate, watch_block(code, setting), plain))
}

# The positions of the unnamed arguments, or of the first one.
values_among <- function(code, positions, all) {
  labels <- if (is.null(names(code))) character(length(code)) else names(code)
  unnamed <- positions[labels[positions] %in% c("", "x", "text", "object", ".data")]
  unnamed <- if (all) unnamed else utils::head(unnamed, 1L)
  unnamed[!vapply(unnamed, function(i) is.null(code[[i]]) || identical(code[[i]], quote(...)), NA)]
}

is_show <- function(code, head) {
  if (!head %in% c(shows_all, shows_first)) return(FALSE)
  to <- as.list(code)[intersect(names(code), c("file", "con"))]
  if (!length(to) && head %in% c("writeLines", "write") && length(code) > 2L) {
    if (is.null(names(code)) || !nzchar(names(code)[3L])) to <- list(code[[3L]])
  }
  if (length(to)) code_text(to[[1L]]) %in% c('""', "stdout()", "stderr()") else head != "write"
}

watch_show <- function(code, setting, head) {
  original <- code
  positions <- given_positions(code)
  for (i in values_among(code, positions, head %in% shows_all)) {
    # The pipe's own dot has been observed on its way in.
    if (identical(code[[i]], quote(.))) next
    code[[i]] <- shown(code[[i]], setting, head != "cat" && (head != "message" || i == length(code)))
  }
  if (!any(vapply(positions, function(i) identical(code[[i]], quote(...)), NA))) return(code)
  hooked_block(setting, original, shown(quote(list(...)), setting, head != "cat"), code)
}

shown <- function(code, setting, ends_line) {
  setting$showing <- TRUE
  hook <- tapped(code, setting, "shown", inner = watch_displayed)
  assign("ends_line", ends_line, envir = points[[hook[[2L]]]])
  hook
}

operand <- function(code, setting) {
  if (!(setting$watched || setting$showing) || is.atomic(code) || identical(code, quote(.))) return(code)
  tapped(code, setting, "step", "operand", watch_displayed)
}

# In `round(x, 2)`, also observe `x`.
watch_displayed <- function(code, setting) {
  unrounded <- function(part) tapped(part, setting, "step", "unrounded")
  head <- head_name(code)
  if (head %in% rounders && identical(values_among(code, given_positions(code), FALSE), 2L)) {
    code[[2L]] <- unrounded(code[[2L]])
  } else if (head == "%>%" && head_name(code[[3L]]) %in% rounders && can_split(code[[2L]])) {
    code[[2L]] <- unrounded(code[[2L]])
  } else {
    code <- watch_expression(code, setting)
  }
  code
}

stage <- function(code, setting) {
  if (setting$watched && is.call(code) && !head_name(code) %in% c("$", "[[", "c")) {
    tapped(code, setting, "step")
  } else {
    watch_expression(code, setting)
  }
}

# `. %>% f()` makes a function, and `x %<>% f() %>% g()` assigns the end of the whole chain.
can_split <- function(left) {
  while (head_name(left) %in% pipes) left <- left[[2L]]
  !identical(left, quote(.)) && head_name(left) != "%<>%"
}

watch_pipe <- function(code, setting) {
  left <- code[[2L]]
  if (!can_split(left)) return(code)
  right <- code[[3L]]
  called <- if (is.symbol(right)) as.character(right) else head_name(right)
  takes_left <- head_name(code) != "%$%" && !any(vapply(as.list(right)[-1L], identical, NA, quote(.)))
  code[[2L]] <- if (called %in% c(shows_all, shows_first) && called != "write" && !"file" %in% names(right) &&
                      !(called == "writeLines" && length(right) > 1L)) {
    shown(left, setting, TRUE)
  } else if (called %in% c(formats_all, formats_first)) {
    operand(left, setting)
  } else {
    stage(left, setting)
  }
  if (takes_left && is.call(right) && (called %in% evaluators || grepl(mappers, called)) && called != "(") {
    for (i in given_positions(right)) {
      if (head_name(right[[i]]) %in% c("function", "~")) code[[3L]][[i]] <- watch_argument(right[[i]], setting, called)
    }
  }
  code
}

"""The entry point of the `recex` command."""

import sys
from importlib import import_module

USAGE = """\
Usage: recex COMMAND [options]

  serve           start the site and a worker
  worker          start a worker alone
  import          add films, links and grades from files
  undo-import     undo the latest import
  tmdb            fill in or fetch films from TMDB
  sync            sync media servers and other connections now
  shelf           fill a shelf from a list or a folder of films
  history         show how a person's exported history reads
  export          write the catalogue as CSV files
  add-starter     add the starter catalogue
  remove-starter  remove the starter catalogue
  backup          write the whole site to one file
  restore         bring a site back from that file
  rebuild         recompute the similarity space
  update-space    recompute it only if the catalogue has changed
  recommend       print recommendations
  cluster         cluster .newsrc files or the catalogue's grades
  evaluate        measure the methods against an answer key
  changepassword  set a member's password
  sendtestemail   try the mail settings
  check           with --deploy, check the settings for HTTPS

`recex COMMAND --help` lists a command's options; `recex help` lists Django's commands too."""


def main() -> None:
    command, *arguments = sys.argv[1:] or ["--help"]
    if command in ("-h", "--help"):
        print(USAGE)
    elif command in ("version", "--version"):
        print(import_module("importlib.metadata").version("recex"))
    else:
        try:
            # Imported here, so that Ctrl-C during Django's slow start is as quiet as a later one.
            import_module("recex.commands").run(command.replace("-", "_"), arguments)
        except KeyboardInterrupt:
            sys.exit(130)

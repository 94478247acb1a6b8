package dev.freshet.cli;

import java.io.PrintWriter;
import java.util.List;

/** A command whose use case returns one record, which is printed as JSON or as text. */
abstract class ResultCommand<R> implements Subcommand {
  abstract R run(Invocation invocation);

  /** Prints the result for people. Users' text goes through {@link Text} or a {@link TextTable}. */
  abstract void print(R result, PrintWriter out);

  /** Whether the exit code is 1 even though there is a result. */
  boolean failed(R result) {
    return false;
  }

  /** Why parts of the work failed. These follow the result, on standard error. */
  List<String> failures(R result) {
    return List.of();
  }

  @Override
  public final int execute(Invocation invocation) {
    R result = run(invocation);
    if (invocation.json()) {
      invocation.printJson(result);
    } else {
      print(result, invocation.out());
      invocation.out().flush();
      failures(result).forEach(invocation::say);
    }
    return failed(result) ? FAILED : DONE;
  }
}

package dev.freshet.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.UsageException;
import dev.freshet.app.Freshet;
import dev.freshet.app.Updates;
import dev.freshet.app.Uploads;
import dev.freshet.definition.Json;
import dev.freshet.run.Progress;
import io.javalin.http.ContentType;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.UploadedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** One request, from someone whom the {@link Gate} has let in. */
public final class Call {
  private final Context context;
  private final Freshet freshet;
  private final Site site;

  Call(Context context, Freshet freshet, Site site) {
    this.context = context;
    this.freshet = freshet;
    this.site = site;
  }

  public static Call of(Context context) {
    return find(context).orElseThrow();
  }

  /** Empty on a route that is open to all. */
  public static Optional<Call> find(Context context) {
    return Optional.ofNullable(context.attribute(Call.class.getName()));
  }

  public Context context() {
    return context;
  }

  /** The home, as the caller may use it. */
  public Freshet freshet() {
    return freshet;
  }

  public Site site() {
    return site;
  }

  public Updates updates() {
    return new Updates(freshet, freshet.caller().name(), Progress.NONE);
  }

  /** The path's {@code {name}}. */
  public String name() {
    return context.pathParam("name");
  }

  /** The path's {@code {id}}. */
  public long id() {
    String id = context.pathParam("id");
    if (!id.matches("\\d{1,18}")) {
      throw new UsageException("An id is a whole number, and \"" + id + "\" is not");
    }
    return Long.parseLong(id);
  }

  /** Runs work that runs the caller's SQL, or reads rows for them. See {@link QuerySlots}. */
  public <T> T bounded(Supplier<T> work) {
    return site.slots().run(work);
  }

  public Answer answer() {
    return new Answer(this);
  }

  public String text() {
    try (InputStream body = bounded(Limits.BODY_BYTES, Limits.bodyTooLarge(Limits.BODY_BYTES))) {
      return UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(body.readAllBytes()))
          .toString()
          .replaceFirst("^\uFEFF", "");
    } catch (CharacterCodingException e) {
      throw new UsageException("Cannot read the request: it is not UTF-8 text", e);
    } catch (IOException e) {
      throw cutShort(e);
    }
  }

  /** No body counts as an empty object. */
  public JsonNode json() {
    String text = text();
    try {
      return Json.MAPPER
          .reader()
          .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .readTree(text.isBlank() ? "{}" : text);
    } catch (JsonProcessingException e) {
      // Jackson's message quotes the text, which may hold a password.
      JsonLocation at = e.getLocation();
      throw new UsageException(
          "Cannot read the request: "
              + (at == null
                  ? "its JSON is nested too deeply, or has too long a number or key"
                  : "it is not valid JSON, or repeats a key, at line %d, column %d"
                      .formatted(at.getLineNr(), at.getColumnNr())));
    }
  }

  /** Takes a form's {@code file}, or else the whole body under the given name. */
  public Uploads.Upload upload(@Nullable String name) {
    Uploads uploads = new Uploads(freshet);
    uploads.requireAllowed();
    try {
      if (!context.isMultipartFormData()) {
        if (name == null) {
          throw new UsageException(
              "Send the file as the form field \"file\", or as the body with ?name=FILE");
        }
        try (InputStream body =
            bounded(site.limits().uploadBytes(), site.limits().uploadTooLarge())) {
          return uploads.receive(name, body);
        }
      }
      UploadedFile file = formFile();
      try (InputStream content = file.content()) {
        return uploads.receive(name == null ? file.filename() : name, content);
      }
    } catch (IOException e) {
      throw cutShort(e);
    }
  }

  private UploadedFile formFile() {
    UploadedFile file;
    try {
      file = context.uploadedFile("file");
    } catch (Exception e) {
      if (ExceptionUtils.getRootCauseMessage(e).contains("max")) {
        throw site.limits().uploadTooLarge();
      }
      throw new UsageException("Cannot read the request: it is not a whole multipart form", e);
    }
    if (file == null || file.filename().isEmpty()) {
      throw new UsageException("Choose a file. Its form field is \"file\"");
    }
    return file;
  }

  private InputStream bounded(long most, HttpResponseException tooLarge) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(context.bodyInputStream())
        .setMaxCount(most + 1)
        .setOnMaxCount(
            (max, count) -> {
              throw tooLarge;
            })
        .get();
  }

  private static UsageException cutShort(IOException cause) {
    return new UsageException("Cannot read the request: it ended too soon", cause);
  }

  public static void send(Context context, Object document) {
    context
        .contentType(ContentType.APPLICATION_JSON)
        .result((Json.write(document) + "\n").getBytes(UTF_8));
  }
}

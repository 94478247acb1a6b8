/**
 * Works out when schedules fire, and fires each once however many servers share the home. It also
 * delivers notifications, by webhook and by e-mail.
 */
@NullMarked
package dev.freshet.schedule;

import org.jspecify.annotations.NullMarked;

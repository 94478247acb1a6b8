<th>State</th><th>Method</th><th class="num">Read</th><th class="num">Inserted</th><th class="num">Updated</th><th class="num">Deleted</th><th class="num">Rows</th><th class="num">Time</th>

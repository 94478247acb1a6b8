@param String text
@param String secret
<section class="card stack highlight" role="status">
  <p>${text}</p>
  <div class="row"><input class="code" readonly value="${secret}" aria-label="Secret" autofocus><button type="button" data-copy>Copy</button><button type="button" class="primary" data-reload-now>Done</button></div>
</section>

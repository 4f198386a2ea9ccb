openapi: 3.1.0
info:
  title: Price Buster
  version: "1"
  license: { name: MIT, identifier: MIT }
  description: >
    Asks every retailer at once where a product is cheapest, and answers by a deadline.
    Clients must tolerate new fields, statuses, reasons and caveats.
    Without API keys, every route but the health checks answers 421 to a public `Host` that is not in `frontend.hosts`.
servers: [{ url: /, description: The front end that serves this file. }]
security: [{}, { apiKey: [] }]
paths:
  /v1/search:
    get:
      operationId: search
      summary: Search, and answer when all retailers have replied or at the deadline
      description: At least one of `q`, `gtin`, `mpn` and `category` is needed. A partial result is HTTP 200.
      parameters: &search-parameters
        - { name: q, in: query, description: "Words, another shop's title, or a barcode.", schema: { type: string, maxLength: 1000 } }
        - { name: gtin, in: query, description: A GTIN or ISBN with a valid check digit., schema: { type: string } }
        - name: url
          in: query
          description: >-
            A product's page, in place of `q`, `gtin`, `mpn` and `brand`. A retailer of the kind `links` reads it, and the
            others are then asked for that product. A link given as `q` means the same.
          schema: { type: string, maxLength: 2048 }
        - { name: mpn, in: query, description: The maker's part number., schema: { type: string, maxLength: 200 } }
        - { name: brand, in: query, schema: { type: string, maxLength: 200 } }
        - { name: quantity, in: query, description: Units wanted., schema: { type: integer, minimum: 1, maximum: 1000000000, default: 1 } }
        - { name: currency, in: query, description: Of the totals., schema: { $ref: "#/components/schemas/Currency" } }
        - { name: country, in: query, description: "To deliver to, as in ISO 3166.", schema: { type: string } }
        - name: condition
          in: query
          description: By default new, unless `q` names a condition.
          schema: { enum: [new, used, refurbished, any] }
        - { name: prices, in: query, description: "Whether amounts include tax. By default `search.prices`, else gross.", schema: { enum: [gross, net] } }
        - name: shipping
          in: query
          description: With `ignored`, totals are of the goods alone, and no minimum order value applies.
          schema: { enum: [counted, ignored], default: counted }
        - { name: exclude, in: query, description: Words that a title must not have., explode: false, schema: { type: array, maxItems: 50, items: { type: string } } }
        - name: brands
          in: query
          description: The only brands wanted. An offer that states no brand must have one in its title.
          explode: false
          schema: { type: array, maxItems: 50, items: { type: string } }
        - { name: category, in: query, description: Words that an offer's category must have., schema: { type: string, maxLength: 200 } }
        - { name: contents, in: query, description: "What one sales unit must hold, such as `500 g`.", schema: { type: string } }
        - { name: exact, in: query, description: "Only the very product described, as a product's `search` asks.", schema: { type: boolean, default: false } }
        - { name: min_total, in: query, description: In the result's currency., schema: { $ref: "#/components/schemas/Decimal" } }
        - { name: max_total, in: query, description: In the result's currency., schema: { $ref: "#/components/schemas/Decimal" } }
        - { name: sort, in: query, description: "The order of `offers`, and so `best`.", schema: { enum: [total, measure_price], default: total } }
        - name: measure
          in: query
          description: The unit that `sort=measure_price` compares, by default the offers' commonest. Offers without it come last.
          schema: { $ref: "#/components/schemas/Unit" }
        - { name: retailers, in: query, description: Ask only these., explode: false, schema: { type: array, items: { type: string } } }
        - name: exclude_caveats
          in: query
          description: Set aside offers with these. An empty value overrides the configured list.
          explode: false
          schema: { type: array, items: { $ref: "#/components/schemas/Caveat" } }
        - name: deadline_ms
          in: query
          description: From the request's arrival to the last byte of the answer. At most `search.max_deadline_ms`.
          schema: { type: integer, minimum: 1 }
        - { name: max_age_s, in: query, description: Take no cached reply that is older., schema: { type: integer, minimum: 0 } }
        - { name: limit, in: query, description: Of each list., schema: { type: integer, minimum: 1, maximum: 200, default: 20 } }
        - { name: offset, in: query, description: "Where `offers`, `others` and `products` start.", schema: { type: integer, minimum: 0, default: 0 } }
      responses:
        "200":
          description: The result. The parameter `format=csv` gives what `/v1/search.csv` does.
          headers:
            X-Request-Id: { description: "The `search_id`, as in the logs.", schema: { type: string } }
          content:
            application/json: { schema: { $ref: "#/components/schemas/Result" } }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NoScope" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /v1/search.csv:
    get:
      operationId: searchAsCsv
      summary: Search, and answer with a table
      parameters: *search-parameters
      responses:
        "200":
          description: A row for each offer, each offer set aside, and each retailer that did not answer in full.
          content:
            text/csv: { schema: { type: string } }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /v1/searches:
    post:
      operationId: searchMany
      summary: Run up to 200 searches under one deadline
      description: Each search counts against the key's rate limit, but a call is admitted whole unless the limit is spent.
      requestBody: &searches-body
        required: true
        content:
          application/json: { schema: { $ref: "#/components/schemas/Searches" } }
      responses:
        "200":
          description: For each search, in order, its result or its own error.
          content:
            application/json:
              schema:
                type: object
                required: [results]
                properties:
                  results:
                    type: array
                    items: { oneOf: [{ $ref: "#/components/schemas/Result" }, { $ref: "#/components/schemas/RefusedSearch" }] }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /v1/searches/stream:
    post:
      operationId: streamManySearches
      summary: Run up to 200 searches, and send each as soon as it is final
      requestBody: *searches-body
      responses:
        "200":
          description: "Server-sent events: a `result` for each search, with its `index` and `ref`, and then `done`."
          content:
            text/event-stream: { schema: { type: string } }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /v1/search/stream:
    get:
      operationId: streamSearch
      summary: Search, with the result so far as retailers reply
      parameters: *search-parameters
      responses:
        "200":
          description: >
            Server-sent events: any number of `update`, then one `result`. The data of each is a whole Result.
            The `best` of an update may later be withdrawn. Comment lines keep a quiet stream alive.
          content:
            text/event-stream: { schema: { type: string } }
        "204": { description: "A browser's `EventSource` connected again after the result. This tells it to stop." }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /v1/basket:
    post:
      operationId: priceBasket
      summary: Price a whole list, and find the cheapest way to order it
      description: >
        A setting in the query string replaces the same one in a JSON body. A basket counts as one search against the
        key's rate limit. A partial result is HTTP 200, and hanging up cancels the work.
      parameters: &basket-parameters
        - { name: max_retailers, in: query, schema: { type: integer, minimum: 1 } }
        - { name: deadline_ms, in: query, schema: { type: integer, minimum: 1, maximum: 900000 } }
        - { name: currency, in: query, schema: { $ref: "#/components/schemas/Currency" } }
        - { name: country, in: query, schema: { type: string } }
        - { name: condition, in: query, schema: { enum: [new, used, refurbished, any] } }
        - { name: prices, in: query, schema: { enum: [gross, net] } }
        - { name: retailers, in: query, explode: false, schema: { type: array, items: { type: string } } }
        - { name: exclude_caveats, in: query, explode: false, schema: { type: array, items: { $ref: "#/components/schemas/Caveat" } } }
        - { name: max_age_s, in: query, schema: { type: integer, minimum: 0 } }
        - { name: format, in: query, description: A stream is always JSON., schema: { enum: [json, csv], default: json } }
      requestBody: &basket-body
        required: true
        description: Up to 1 MiB and 2,000 lines. A workbook may be xlsx, ods or xls, under any content type.
        content:
          application/json: { schema: { $ref: "#/components/schemas/List" } }
          text/plain: { schema: { type: string } }
          text/csv: { schema: { type: string } }
          application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
      responses:
        "200":
          description: The plan. As CSV, a row for each item, each line that is not bought and each row that was not understood.
          headers:
            X-Request-Id: { description: "The `basket_id`.", schema: { type: string } }
          content:
            application/json: { schema: { $ref: "#/components/schemas/Basket" } }
            text/csv: { schema: { type: string } }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "413": &too-long { description: The body is too long., content: { application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } } } }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /v1/basket/stream:
    post:
      operationId: streamBasket
      summary: Price a whole list, with its progress
      parameters: *basket-parameters
      requestBody: *basket-body
      responses:
        "200":
          description: >
            Server-sent events: a `progress` with a BasketProgress at least every two seconds, then one `result` with a
            Basket. A front end that is stopped sends an `error` with a Problem in place of the result.
          content:
            text/event-stream: { schema: { type: string } }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "413": *too-long
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/TryLater" }
  /v1/retailers:
    get:
      operationId: listRetailers
      summary: Every retailer that is configured or announced
      responses:
        "200":
          description: The retailers, by name.
          content:
            application/json:
              schema:
                type: object
                required: [retailers]
                properties:
                  brokers_up: { type: integer, description: "While it is 0, no retailer's state is known." }
                  retailers: { type: array, items: { $ref: "#/components/schemas/Retailer" } }
                  starting: { type: array, items: { type: string }, description: Newly configured retailers that searches leave out until a worker is ready. }
                  disabled: { type: array, items: { type: string }, description: The retailers with `enabled = false`. }
                  configuration:
                    type: object
                    description: Left out for a key that has only some retailers.
                    required: [file, loaded_at, needs_restart]
                    properties:
                      file: { type: string }
                      loaded_at: { type: string, format: date-time, description: When the settings in force were read. }
                      error: { type: string, description: "Why the file as it is now was refused, with its line." }
                      error_at: { type: string, format: date-time }
                      needs_restart: { type: array, items: { type: string }, description: Changed settings that keep their old values until a restart. }
        "401": { $ref: "#/components/responses/NoKey" }
  /v1/retailers/{name}/rejected:
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    get:
      operationId: listRejectedRows
      summary: The rows of a feed that gave no offer, counted by reason
      responses:
        "200":
          description: Of the copy that was last read. `pricebuster check` lists every row.
          content:
            application/json:
              schema:
                type: object
                required: [name, offers, rejected, rejections]
                properties:
                  name: { type: string }
                  offers: { type: integer }
                  rejected: { type: integer }
                  loaded_at: { type: string, format: date-time }
                  rejections: { $ref: "#/components/schemas/Rejections" }
        "401": { $ref: "#/components/responses/NoKey" }
        "404":
          description: There is no such retailer for this key, or it is searched live.
          content:
            application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } }
        "503":
          description: No worker reports on the retailer.
          content:
            application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } }
  /v1/watches:
    get:
      operationId: listWatches
      summary: The caller's watches, oldest first
      responses:
        "200":
          description: The watches.
          content:
            application/json:
              schema: { type: object, required: [watches], properties: { watches: { type: array, items: { $ref: "#/components/schemas/Watch" } } } }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "503": { $ref: "#/components/responses/NoStore" }
    post:
      operationId: createWatch
      summary: Watch a search or product pages
      description: It needs `search` or `urls`. Its first check is due at once.
      requestBody: &watch-body
        required: true
        content:
          application/json: { schema: { $ref: "#/components/schemas/Watch" } }
      responses:
        "201": { $ref: "#/components/responses/OneWatch" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "409": { $ref: "#/components/responses/WatchConflict" }
        "503": { $ref: "#/components/responses/NoStore" }
  /v1/watches/{id}:
    parameters:
      - &watch-id { name: id, in: path, required: true, schema: { type: string } }
    get:
      operationId: getWatch
      summary: One watch
      responses:
        "200": { $ref: "#/components/responses/OneWatch" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "503": { $ref: "#/components/responses/NoStore" }
    patch:
      operationId: changeWatch
      summary: Replace the fields that are given
      description: Null gives a field its default. The rules of `alert` are replaced one by one.
      requestBody: *watch-body
      responses:
        "200": { $ref: "#/components/responses/OneWatch" }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "503": { $ref: "#/components/responses/NoStore" }
    delete:
      operationId: removeWatch
      summary: Remove a watch and its history
      responses:
        "204": { description: It is removed. }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "503": { $ref: "#/components/responses/NoStore" }
  /v1/watches/{id}/check:
    parameters: [*watch-id]
    post:
      operationId: checkWatch
      summary: Check now, without the cache, and answer once the check and its alerts are stored
      responses:
        "200": { $ref: "#/components/responses/OneWatch" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "409": { $ref: "#/components/responses/WatchConflict" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/NoStore" }
  /v1/watches/{id}/history:
    parameters: [*watch-id]
    get:
      operationId: getHistory
      summary: A watch's points, oldest first
      parameters:
        - { name: since, in: query, description: A date or time., schema: { type: string } }
        - { name: after, in: query, description: The `next_after` of the page before., schema: { type: integer } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 10000, default: 10000 } }
        - name: samples
          in: query
          description: >
            For a chart, in place of paging. A retailer or page with more points than this gives those in force at so many
            evenly spaced moments. The points in force at `since`, and the lowest point, are included.
          schema: { type: integer, minimum: 2, maximum: 2000 }
        - { name: format, in: query, description: CSV has every point., schema: { enum: [json, csv], default: json } }
      responses:
        "200":
          description: The points.
          content:
            application/json:
              schema:
                type: object
                required: [points]
                properties:
                  points: { type: array, items: { $ref: "#/components/schemas/Point" } }
                  next_after: { type: integer, description: Present if there are more. }
            text/csv: { schema: { type: string } }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "503": { $ref: "#/components/responses/NoStore" }
  /v1/watches/{id}/history/{point}:
    parameters: [*watch-id, { name: point, in: path, required: true, schema: { type: integer } }]
    delete:
      operationId: removePoint
      summary: Remove a bad point
      responses:
        "204": { description: It is removed. }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "503": { $ref: "#/components/responses/NoStore" }
  /v1/alerts:
    get:
      operationId: listAlerts
      summary: The caller's alerts, newest first
      parameters:
        - { name: watch_id, in: query, schema: { type: string } }
        - { name: before, in: query, description: The `next_before` of the page before., schema: { type: integer } }
        - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 1000, default: 1000 } }
      responses:
        "200":
          description: The alerts.
          content:
            application/json:
              schema:
                type: object
                required: [alerts]
                properties:
                  alerts: { type: array, items: { $ref: "#/components/schemas/Alert" } }
                  next_before: { type: integer, description: Present if there are more. }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "503": { $ref: "#/components/responses/NoStore" }
  /v1/channels:
    get:
      operationId: listChannels
      summary: The channels that a watch can name
      responses:
        "200":
          description: The channels.
          content:
            application/json:
              schema:
                type: object
                required: [channels]
                properties:
                  channels:
                    type: array
                    items: { type: object, required: [name, kind], properties: { name: { type: string }, kind: { enum: [webhook, ntfy, email, apprise] } } }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "503": { $ref: "#/components/responses/NoStore" }
  /v1/channels/{name}/test:
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    post:
      operationId: testChannel
      summary: Send one test message
      responses:
        "200":
          description: The channel took it.
          content:
            application/json: { schema: { type: object, required: [status], properties: { status: { const: delivered } } } }
        "401": { $ref: "#/components/responses/NoKey" }
        "403": { $ref: "#/components/responses/NotAllowed" }
        "404": { $ref: "#/components/responses/NoSuchWatch" }
        "429": { $ref: "#/components/responses/TryLater" }
        "503": { $ref: "#/components/responses/NoStore" }
        "502": { $ref: "#/components/responses/ChannelFailed" }
  /healthz:
    get:
      operationId: health
      summary: Whether the front end is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        "503": { $ref: "#/components/responses/TryLater" }
  /readyz:
    get:
      operationId: readiness
      summary: Whether a broker is reachable
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        "503": { $ref: "#/components/responses/TryLater" }
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      description: A scraper that has no key uses the address of `--admin-listen`.
      responses:
        "200": { description: The text format., content: { text/plain: { schema: { type: string } } } }
        "401": { $ref: "#/components/responses/NoKey" }
  /openapi.yaml:
    get:
      operationId: description
      summary: This description
      security: []
      responses:
        "200": { description: OpenAPI 3.1., content: { application/yaml: { schema: { type: string } } } }
        "421": { $ref: "#/components/responses/OtherHost" }
  /:
    get:
      operationId: page
      summary: The search page, or the site at `frontend.web_root`
      security: []
      responses:
        "200": { description: The page., content: { text/html: { schema: { type: string } } } }
        "421": { $ref: "#/components/responses/OtherHost" }
  /page.json:
    get:
      operationId: pageSettings
      summary: Settings of the built-in page
      security: []
      responses:
        "200":
          description: Example searches, and whether to ask for a key.
          content:
            application/json:
              schema:
                type: object
                required: [examples, needs_key]
                properties:
                  examples: { type: array, items: { type: string } }
                  example_list: { type: string }
                  needs_key: { type: boolean }
                  has_watches: { type: boolean, description: Whether there is a store. }
        "421": { $ref: "#/components/responses/OtherHost" }
components:
  securitySchemes:
    apiKey: { type: http, scheme: bearer, description: Needed where `frontend.api_keys` is set. }
  responses:
    Healthy:
      description: It is.
      content:
        application/json: { schema: { type: object, required: [status], properties: { status: { const: ok } } } }
    BadParameter:
      description: A parameter is wrong, and `parameter` names it.
      content: &problem
        application/problem+json: { schema: { $ref: "#/components/schemas/Problem" } }
    NoKey:
      description: The API key is missing or wrong.
      content: *problem
    NoScope:
      description: The API key lacks the scope that this needs.
      content: *problem
    OtherHost:
      description: There are no API keys, and the request's `Host` is a public name that is not in `frontend.hosts`.
      content: *problem
    TryLater:
      description: The key's rate limit is used up (429), or the service is overloaded or has no broker (503).
      headers:
        Retry-After: { description: Seconds., schema: { type: integer } }
      content: *problem
    OneWatch:
      description: The watch.
      content:
        application/json: { schema: { $ref: "#/components/schemas/Watch" } }
    NotAllowed:
      description: The key lacks the scope `watch`; or there are no keys, and another site's page asked for a change.
      content: *problem
    NoSuchWatch:
      description: The caller has no such watch, point or channel, or the settings have no `[store]`.
      content: *problem
    WatchConflict:
      description: The caller has `watches.max_count` watches, or the watch kept changing while it was checked.
      content: *problem
    NoStore:
      description: The store, or for a check every broker, cannot be used just now.
      content: *problem
    ChannelFailed:
      description: The channel did not take the message, and `detail` says why.
      content: *problem
  schemas:
    Currency: { type: string, pattern: "^[A-Z]{3}$" }
    Decimal: { type: string, pattern: '^\d+(\.\d+)?$' }
    Money:
      type: object
      required: [amount, currency]
      properties:
        amount: { $ref: "#/components/schemas/Decimal" }
        currency: { $ref: "#/components/schemas/Currency" }
    MoneyOrNull: { oneOf: [{ $ref: "#/components/schemas/Money" }, { type: "null" }] }
    Caveat: { enum: [shipping_unknown, availability_unknown, from_price, identifier_ambiguous, stale, stale_rate, spelling, tax_unknown] }
    Unit: { enum: [kg, l, m, piece] }
    Measure:
      type: object
      description: The contents of one sales unit.
      required: [amount, unit]
      properties:
        amount: { $ref: "#/components/schemas/Decimal" }
        unit: { $ref: "#/components/schemas/Unit" }
    Counts: { type: object, additionalProperties: { type: integer } }
    Search:
      type: object
      description: The parameters of `GET /v1/search`.
      properties:
        q: { type: string }
        gtin: { type: string }
        mpn: { type: string }
        brand: { type: string }
        url: { type: string }
        quantity: { type: integer }
        currency: { $ref: "#/components/schemas/Currency" }
        country: { type: string }
        condition: { enum: [new, used, refurbished, any] }
        prices: { enum: [gross, net] }
        shipping: { enum: [counted, ignored] }
        exclude: { type: array, items: { type: string } }
        brands: { type: array, items: { type: string } }
        category: { type: string }
        contents: { type: string }
        exact: { type: boolean }
        min_total: { $ref: "#/components/schemas/Decimal" }
        max_total: { $ref: "#/components/schemas/Decimal" }
        sort: { enum: [total, measure_price] }
        measure: { $ref: "#/components/schemas/Unit" }
        retailers: { type: array, items: { type: string } }
        exclude_caveats: { type: array, items: { $ref: "#/components/schemas/Caveat" } }
        deadline_ms: { type: integer }
        max_age_s: { type: integer }
        limit: { type: integer, description: By default 1. }
        offset: { type: integer }
    Ref: { type: [string, number, "null"], description: "The caller's own name for a search, given back with its result." }
    Searches:
      description: The parameters beside `searches` hold for each search that does not state its own.
      allOf:
        - { $ref: "#/components/schemas/Search" }
        - type: object
          required: [searches]
          properties:
            searches:
              type: array
              maxItems: 200
              items:
                allOf:
                  - { $ref: "#/components/schemas/Search" }
                  - { type: object, properties: { ref: { $ref: "#/components/schemas/Ref" } } }
            background:
              type: boolean
              description: The searches wait behind all others, and their deadline is by default `search.max_deadline_ms`.
    RefusedSearch:
      type: object
      required: [index, ref, error]
      properties:
        index: { type: integer }
        ref: { $ref: "#/components/schemas/Ref" }
        error: { $ref: "#/components/schemas/Problem" }
    Result:
      type: object
      required: [search_id, complete, elapsed_ms, deadline_ms, currency, quantity, best, offers, others, offer_count, other_count, retailers,
                 country, prices, products, product_count, one_product, categories, brands]
      properties:
        index: { type: integer, description: Its place among the searches of one call. }
        ref: { $ref: "#/components/schemas/Ref" }
        search_id: { type: string }
        complete: { type: boolean, description: "Every retailer answered in full, and no match lacks an exchange rate." }
        detail: { type: string, description: "Names the exchange rates that were missing, and the setting that gives them." }
        elapsed_ms: { type: integer }
        deadline_ms: { type: integer }
        currency: { $ref: "#/components/schemas/Currency" }
        quantity: { type: integer }
        country: { type: [string, "null"], description: The one country that all offers are costed for. }
        country_guessed: { type: boolean, description: "Most matching retailers name that country, and the buyer named none." }
        prices: { enum: [gross, net] }
        condition: { enum: [new, used, refurbished, any], description: The one that was applied. }
        sort: { enum: [total, measure_price] }
        measure: { oneOf: [{ $ref: "#/components/schemas/Unit" }, { type: "null" }] }
        best: { oneOf: [{ $ref: "#/components/schemas/BuyableOffer" }, { type: "null" }] }
        offers: { type: array, description: "In the order of `sort`, counting what is assumed.", items: { $ref: "#/components/schemas/BuyableOffer" } }
        others:
          type: array
          description: Offers set aside, those nearest to winning first.
          items: { $ref: "#/components/schemas/SetAsideOffer" }
        products: { type: array, description: In the order of their first offers., items: { $ref: "#/components/schemas/Product" } }
        offset: { type: integer }
        offer_count: { type: integer, description: Of all pages. }
        other_count: { type: integer, description: Of all pages. }
        product_count: { type: integer, description: Of all pages. }
        one_product: { type: boolean, description: False where `best` is only the cheapest of different products. }
        categories: { $ref: "#/components/schemas/Counts", description: The offers of each of the 100 commonest categories. }
        brands: { $ref: "#/components/schemas/Counts", description: The offers of each of the 100 commonest brands. }
        reasons: { $ref: "#/components/schemas/Counts", description: The offers set aside for each reason. }
        retailers: { type: array, items: { $ref: "#/components/schemas/Report" } }
    Product:
      type: object
      required: [product, title, brand, image, offer_count, lowest, measure_price, search]
      properties:
        product: { type: string, description: As in its offers. }
        title: { type: string }
        brand: { type: [string, "null"] }
        image: { type: [string, "null"] }
        measure: { $ref: "#/components/schemas/Measure" }
        offer_count: { type: integer }
        lowest: { $ref: "#/components/schemas/Money", description: The total of its cheapest offer. }
        measure_price: { $ref: "#/components/schemas/MoneyOrNull", description: That of its first offer. }
        search:
          type: object
          description: The parameters that ask for just this product. They stay valid when feeds are reloaded.
          additionalProperties: { type: string }
    BuyableOffer:
      type: object
      required: [retailer, id, product, title, availability, condition, observed_at, pack_size, caveats,
                 price, order_quantity, goods, tax, shipping, subtotal, extra_for, rate, total, unit_price, match]
      properties: &offer-fields
        retailer: { type: string }
        id: { type: string, description: Unique within the retailer and stable across reloads. }
        product: { type: string, description: "Equal for the same product, within this result only." }
        title: { type: string }
        brand: { type: string }
        gtin: { type: string }
        mpn: { type: string }
        url: { type: string, pattern: "^https?://" }
        image: { type: string, pattern: "^https?://" }
        seller: { type: string }
        category: { type: string }
        availability: { enum: [in_stock, out_of_stock, preorder, backorder, unknown] }
        condition: { enum: [new, used, refurbished, unknown] }
        stock: { type: integer }
        min_order: { type: integer }
        max_order: { type: integer }
        order_multiple: { type: integer }
        order_fee: { $ref: "#/components/schemas/Money", description: "Charged once, and part of `goods`." }
        observed_at: { type: string, format: date-time, description: When the source last confirmed the price. }
        age_s: { type: integer, description: Seconds since `observed_at`. }
        regular_price: { $ref: "#/components/schemas/Money", description: "The list price, where a sale or break changes it." }
        price_breaks:
          type: array
          items:
            type: object
            required: [quantity, price]
            properties:
              quantity: { type: integer, description: From this many sales units on. }
              price: { $ref: "#/components/schemas/Money" }
        price: { $ref: "#/components/schemas/Money", description: "Of one sales unit, after any sale and quantity break." }
        pack_size: { type: integer, description: Units in a sales unit. }
        counts_packs: { type: boolean, description: "The query names this pack, so `quantity` counts packs." }
        measure: { $ref: "#/components/schemas/Measure" }
        order_quantity: { type: integer, description: Sales units to order. }
        extra_for: { enum: [null, pack, break, free_shipping, minimum_order], description: Why more is bought than was asked for. }
        discount: { $ref: "#/components/schemas/Money", description: What the retailer's discount takes off. }
        goods: { $ref: "#/components/schemas/Money", description: "`price` times `order_quantity`, less `discount`, with `order_fee`." }
        tax_percent: { $ref: "#/components/schemas/Decimal", description: "The rate, whether it is added or included." }
        tax: { $ref: "#/components/schemas/MoneyOrNull", description: Null where none is added. }
        shipping: { $ref: "#/components/schemas/MoneyOrNull", description: Null where it is unknown. }
        subtotal: { $ref: "#/components/schemas/Money", description: "Goods, tax and shipping, in the offer's currency and not rounded." }
        rate:
          type: [object, "null"]
          description: From the offer's currency to the search's; null where they are the same.
          required: [value, date]
          properties:
            value: { $ref: "#/components/schemas/Decimal" }
            date: { type: [string, "null"], format: date, description: Null for a rate from `extra_rates`. }
        total: { $ref: "#/components/schemas/Money", description: "Goods, tax and shipping, converted and rounded once." }
        unit_price: { $ref: "#/components/schemas/Money", description: The total per unit received. }
        measure_price: { $ref: "#/components/schemas/Money", description: "The total less shipping, for one unit of `measure`." }
        assumed_shipping: { $ref: "#/components/schemas/Money", description: "What ranking adds, and `total` does not, for unknown shipping." }
        assumed_tax: { $ref: "#/components/schemas/Money", description: Likewise for a net price whose rate is unknown. }
        bought: { type: boolean, description: "In a basket, the plan buys it." }
        accepted: { type: boolean, description: "In a basket, its line accepts it." }
        contents_unknown: { type: boolean, description: "In a basket, it cannot count towards its line's amount." }
        match: { enum: [identifier, title] }
        match_score: { type: number, minimum: 0, maximum: 1, description: Where the matcher's model decided. }
        match_detail: { type: string, description: "Why it is, or is not, the product; for people to read." }
        caveats: { type: array, items: { $ref: "#/components/schemas/Caveat" } }
        reason:
          enum: [different_product, accessory, out_of_stock, not_yet_available, insufficient_stock, condition,
                 not_delivered, below_minimum_order, no_exchange_rate, suspect_price, caveat, uncertain_match, outdated]
    SetAsideOffer:
      type: object
      required: [retailer, id, product, title, availability, condition, observed_at, pack_size, caveats, reason]
      properties: *offer-fields
    Choice:
      type: object
      required: [retailer, id, product, title, availability, condition, observed_at, pack_size, caveats]
      properties: *offer-fields
    List:
      type: object
      description: The settings mean what they do in a search.
      required: [lines]
      properties:
        lines: { type: array, minItems: 1, maxItems: 2000, items: { $ref: "#/components/schemas/ListLine" } }
        max_retailers: { type: integer, minimum: 1, description: Order from no more than so many. }
        deadline_ms:
          type: integer
          minimum: 1
          maximum: 900000
          description: Planning may use all of it. Without it the deadline is 30 s, and planning stops after 3 s.
        currency: { type: string }
        country: { type: string }
        condition: { enum: [new, used, refurbished, any] }
        prices: { enum: [gross, net] }
        retailers: { type: array, items: { type: string } }
        exclude_caveats: { type: array, items: { $ref: "#/components/schemas/Caveat" } }
        max_age_s: { type: integer, minimum: 0 }
    ListLine:
      type: object
      description: At least one of `q`, `gtin` and `mpn` is needed.
      properties:
        ref: { type: string, description: "The buyer's own label, such as a part's designators." }
        q: { type: string }
        gtin: { type: string }
        mpn: { type: string }
        brand: { type: string }
        quantity: { type: integer, minimum: 1, maximum: 1000000000, default: 1, description: "Units; with `amount`, how many times that is wanted." }
        amount: { type: string, description: "Such as `1 kg`. It is made up of packs of any size." }
        alternates:
          type: array
          maxItems: 10
          description: Products that do as well.
          items: { type: object, properties: { q: { type: string }, gtin: { type: string }, mpn: { type: string }, brand: { type: string } } }
        exclude: { type: array, maxItems: 50, description: Words that a title must not have., items: { type: string } }
        accept: { $ref: "#/components/schemas/ListedOffers", description: These count as matches. }
        reject: { $ref: "#/components/schemas/ListedOffers", description: These are never bought. }
        only_accepted: { type: boolean, default: false, description: Nothing else is bought. }
    ListedOffers:
      type: array
      maxItems: 100
      items: { type: object, required: [retailer, id], properties: { retailer: { type: string }, id: { type: string } } }
    BasketProgress:
      type: object
      required: [stage, done, count, elapsed_ms]
      properties:
        stage: { enum: [gathering, planning] }
        done: { type: integer, description: Searches that have ended. }
        count: { type: integer, description: One search for each line and each alternate. }
        elapsed_ms: { type: integer }
    Basket:
      type: object
      required: [basket_id, complete, elapsed_ms, currency, country, total, proven, lower_bound, orders, lines, skipped, compared, retailers, list]
      properties:
        basket_id: { type: string }
        complete: { type: boolean, description: "Every retailer answered every search in full, and no match lacks an exchange rate." }
        detail: { type: string, description: "Names the exchange rates that were missing, and the setting that gives them." }
        elapsed_ms: { type: integer }
        currency: { $ref: "#/components/schemas/Currency" }
        country: { type: [string, "null"] }
        total: { $ref: "#/components/schemas/Money", description: The sum of the orders' totals. }
        assumed: { $ref: "#/components/schemas/Money", description: "What planning adds, and `total` does not, for unknown shipping and tax." }
        proven: { type: boolean, description: "Among the offers received, no plan covers more lines, and none that covers as many is cheaper." }
        lower_bound: { $ref: "#/components/schemas/MoneyOrNull", description: "No plan of as many lines costs less, with what is assumed. Null if matches had to be cut." }
        orders: { type: array, items: { $ref: "#/components/schemas/BasketOrder" } }
        lines:
          type: array
          description: In the order of the list.
          items:
            type: object
            required: [status, choices, more_choices]
            properties:
              ref: { type: string }
              row: { type: integer, description: "Where it stands in the file, from 1." }
              status: { enum: [priced, uncertain, not_found, unavailable, unanswered] }
              detail: { type: string, description: Why it is unavailable. }
              choices:
                type: array
                description: >
                  The best offer at each retailer, those that are bought or accepted, and up to 10 uncertain ones. Each is
                  costed as if nothing else were bought.
                items: { $ref: "#/components/schemas/Choice" }
              more_choices: { type: array, description: Up to 15 further matches., items: { $ref: "#/components/schemas/Choice" } }
        skipped:
          type: array
          description: The rows of a file that became no line.
          items:
            type: object
            required: [row, text, reason, fault]
            properties:
              row: { type: [integer, "null"], description: Null for a whole sheet. }
              text: { type: string }
              reason: { type: string }
              fault: { type: boolean, description: "It may have been meant to be bought, unlike a heading or a total." }
        compared:
          type: object
          required: [cheapest_each, single]
          properties:
            cheapest_each: { $ref: "#/components/schemas/MoneyOrNull", description: "The cheapest goods for each priced line, with their shipping, at any number of retailers." }
            cheapest_each_assumed: { $ref: "#/components/schemas/Money" }
            single:
              type: array
              description: Each retailer alone. Those that lack fewest lines come first.
              items:
                type: object
                required: [retailer, total, missing]
                properties:
                  retailer: { type: string }
                  total: { $ref: "#/components/schemas/Money" }
                  assumed: { $ref: "#/components/schemas/Money" }
                  missing: { type: array, description: "Lines, from 0.", items: { type: integer } }
        retailers:
          type: array
          items:
            type: object
            required: [name, status, answered, asked]
            properties:
              name: { type: string }
              status: { enum: [ok, timeout, unavailable, error, blocked, rate_limited, paused, overloaded], description: That of its first failure. }
              detail: { type: string }
              answered: { type: integer, description: Searches that it answered in full. }
              asked: { type: integer }
        list: { $ref: "#/components/schemas/List", description: "The request as understood, ready to be sent again." }
    BasketOrder:
      type: object
      description: Amounts are in the retailer's currency, apart from the total and what is assumed.
      required: [retailer, goods, tax, shipping, subtotal, total, to_free_shipping, caveats, items]
      properties:
        retailer: { type: string }
        goods: { $ref: "#/components/schemas/Money" }
        tax: { $ref: "#/components/schemas/MoneyOrNull", description: Null where none is added. }
        shipping: { $ref: "#/components/schemas/MoneyOrNull", description: Null where it is unknown. }
        subtotal: { $ref: "#/components/schemas/Money", description: "Goods, tax and shipping, not rounded." }
        total: { $ref: "#/components/schemas/Money", description: Converted and rounded once. }
        assumed_shipping: { $ref: "#/components/schemas/Money" }
        assumed_tax: { $ref: "#/components/schemas/Money" }
        to_free_shipping: { $ref: "#/components/schemas/MoneyOrNull", description: What the order lacks to ship free. }
        caveats: { type: array, items: { $ref: "#/components/schemas/Caveat" } }
        items:
          type: array
          items:
            type: object
            required: [line, id, title, pack_size, order_quantity, price, goods, extra_for]
            properties:
              line: { type: integer, description: From 0. An offer that serves two lines has an item for each. }
              id: { type: string }
              title: { type: string }
              url: { type: string }
              mpn: { type: string }
              gtin: { type: string }
              seller: { type: string }
              pack_size: { type: integer }
              measure: { $ref: "#/components/schemas/Measure" }
              order_quantity: { type: integer, description: Sales units. }
              price: { $ref: "#/components/schemas/Money", description: "Of one sales unit, after any sale and break." }
              goods: { $ref: "#/components/schemas/Money" }
              extra_for: { enum: [null, pack, break, free_shipping, minimum_order], description: Why more is bought than was asked for. }
    Report:
      type: object
      required: [name, status]
      properties:
        name: { type: string }
        status:
          description: Only an `update` has `pending`.
          enum: [ok, timeout, unavailable, error, blocked, rate_limited, paused, overloaded, pending]
        detail: { type: string }
        elapsed_ms: { type: integer }
        retry_after_s: { type: integer, description: When asking again may help. }
        offer_count: { type: integer, description: "Candidates sent, also those set aside." }
        age_s: { type: integer, description: "How old its prices are: the time in the cache, or the age of its file." }
        truncated: { type: boolean, description: The retailer had more candidates than it sent. }
        stale: { type: boolean, description: Its last refresh failed. }
        partial: { type: boolean, description: "A later page, or the second round, failed." }
    Retailer:
      type: object
      required: [name, workers, queued, state]
      properties:
        name: { type: string }
        kind: { const: links, description: "It reads the page of a `url`, and is asked nothing else." }
        workers: { type: integer }
        queued: { type: integer }
        label: { type: string, description: What to show in place of the name. }
        state:
          enum: [ready, no_worker, paused, stale, failing]
          description: "`failing` says that its last call failed, or that its feed has no offers."
        since: { type: string, format: date-time, description: "When it entered this state, if this front end saw that. `failing` and `paused` count as one." }
        file: { type: string, description: "The name of its feed, if that is a local file." }
        last_error: { type: string, description: It stays after the retailer has recovered. }
        last_ok_at: { type: string, format: date-time }
        last_error_at: { type: string, format: date-time }
        retry_at: { type: string, format: date-time, description: "When a pause ends, or a feed is tried again." }
        offers: { type: integer, description: "Of a feed, the offers that are searched." }
        loaded_at: { type: string, format: date-time }
        rejected: { type: integer, description: The rejected rows of the copy that was last read. }
        rejections: { $ref: "#/components/schemas/Rejections" }
        currency: { $ref: "#/components/schemas/Currency" }
        terms: { $ref: "#/components/schemas/Terms" }
    Rejections:
      type: array
      description: The five commonest reasons for rejecting a row.
      items:
        type: object
        required: [reason, count, example]
        properties:
          reason: { type: string }
          count: { type: integer }
          example: { type: string, description: "The first such row, with its line and title." }
    Terms:
      type: object
      description: >
        The retailer's settings of these names, as the front end's configuration has them. Amounts are in `currency`, or
        else in each offer's own. A setting whose value comes from an environment variable is left out, and an external
        retailer has no terms here.
      required: [prices_are, terms_are]
      properties:
        currency: { $ref: "#/components/schemas/Currency" }
        prices_are: { enum: [gross, net] }
        terms_are: { enum: [gross, net] }
        discount_percent: { $ref: "#/components/schemas/Decimal" }
        add_tax_percent: { $ref: "#/components/schemas/Decimal" }
        included_tax_percent: { $ref: "#/components/schemas/Decimal" }
        shipping: { $ref: "#/components/schemas/Decimal", description: For the countries that have no rate of their own. }
        shipping_by_country: { type: object, additionalProperties: { $ref: "#/components/schemas/Decimal" } }
        free_shipping_from: { $ref: "#/components/schemas/Decimal" }
        min_order_value: { $ref: "#/components/schemas/Decimal" }
        ships_to: { type: array, items: { type: string } }
    WatchedOffer:
      description: A buyable offer. One that the watch accepts, or that is out of date, keeps the `reason` that a search gives it.
      anyOf: [{ $ref: "#/components/schemas/BuyableOffer" }, { $ref: "#/components/schemas/SetAsideOffer" }]
    OfferRefs:
      type: array
      maxItems: 200
      items: { type: object, required: [retailer, id], properties: { retailer: { type: string }, id: { type: string } } }
    Watch:
      type: object
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, maxLength: 200, description: By default the query. }
        search: { type: object, description: "The parameters of `GET /v1/search`, apart from those for paging and format." }
        urls: { type: array, maxItems: 20, items: { type: string }, description: Product pages. They need a retailer of the kind `links`. }
        accept: { $ref: "#/components/schemas/OfferRefs", description: Offers that count as the product. }
        reject: { $ref: "#/components/schemas/OfferRefs", description: Offers that do not. }
        every_s: { type: integer, minimum: 1, maximum: 2592000, default: 21600, description: "At least `watches.min_every_s`, which is 60 by default." }
        channels: { type: array, maxItems: 20, items: { type: string } }
        alert:
          type: object
          properties:
            below: { $ref: "#/components/schemas/Decimal" }
            drop_percent: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 100 }
            lowest_in_days: { type: integer, minimum: 1, maximum: 3650 }
            back_in_stock: { type: boolean }
        paused: { type: boolean, default: false }
        currency: { type: [string, "null"], readOnly: true, description: Null until it is known. Then it never changes. }
        best: { oneOf: [{ $ref: "#/components/schemas/WatchedOffer" }, { type: "null" }], readOnly: true, description: The cheapest offer of the last check whose price is not in doubt. }
        problem: { type: [string, "null"], readOnly: true, description: What the last check could not read. }
        created_at: { type: string, format: date-time, readOnly: true }
        checked_at: { type: [string, "null"], format: date-time, readOnly: true }
        next_check_at: { type: [string, "null"], format: date-time, readOnly: true, description: Null while it is paused. }
    Point:
      type: object
      description: The last point of a retailer or page holds until its next.
      required: [id, observed_at, retailer, offer_id, state, total]
      properties:
        id: { type: integer }
        observed_at: { type: string, format: date-time }
        retailer: { type: string }
        url: { type: string, description: Present for one of the watch's `urls`. }
        offer_id: { type: [string, "null"] }
        state: { enum: [priced, suspect, out_of_stock, gone, unreadable] }
        total: { $ref: "#/components/schemas/MoneyOrNull" }
        assumed: { $ref: "#/components/schemas/Money", description: The unknown shipping and tax that the rules add to `total`. }
    Alert:
      type: object
      required: [id, type, watch_id, created_at, title, message, data, deliveries]
      properties:
        id: { type: string, description: Also the `webhook-id`. }
        type: { enum: [price.below, price.drop, price.lowest, stock.back, source.broken, source.recovered] }
        watch_id: { type: string }
        created_at: { type: string, format: date-time }
        title: { type: string }
        message: { type: string }
        data:
          type: object
          description: As a webhook gets it.
          required: [watch, offer, previous]
          properties:
            watch: { type: object, properties: { id: { type: string }, name: { type: string } } }
            offer: { oneOf: [{ $ref: "#/components/schemas/WatchedOffer" }, { type: "null" }] }
            previous: { $ref: "#/components/schemas/MoneyOrNull", description: The last believed best total. }
            retailer: { type: string, description: Of a `source` alert. }
            url: { type: string, description: Of a `source` alert about a page. }
            detail: { type: string, description: Why the source failed. }
        deliveries:
          type: array
          items:
            type: object
            required: [channel, state, attempts, attempted_at, next_attempt_at, error]
            properties:
              channel: { type: string }
              state: { enum: [pending, delivered, failed] }
              attempts: { type: integer }
              attempted_at: { type: [string, "null"], format: date-time }
              next_attempt_at: { type: [string, "null"], format: date-time }
              error: { type: [string, "null"], description: Of the last attempt. }
    Problem:
      type: object
      description: RFC 9457.
      required: [title, status, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        detail: { type: string }
        parameter: { type: string }

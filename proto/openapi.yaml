openapi: 3.1.0
info:
  title: Price Buster
  version: "1"
  license: { name: MIT, identifier: MIT }
  description: >
    Asks every retailer at once where a product is cheapest, and answers by a deadline.
    Clients must tolerate new fields, statuses, reasons and caveats.
security: [{}, { apiKey: [] }]
paths:
  /v1/search:
    get:
      operationId: search
      summary: Search, and answer when all retailers have replied or at the deadline
      description: At least one of `q`, `gtin` and `mpn` is needed. A partial result is HTTP 200.
      parameters: &search-parameters
        - { name: q, in: query, description: "Words, another shop's title, or a barcode.", schema: { type: string, maxLength: 1000 } }
        - { name: gtin, in: query, description: A GTIN or ISBN with a valid check digit., schema: { type: string } }
        - { name: mpn, in: query, description: The maker's part number., schema: { type: string, maxLength: 200 } }
        - { name: brand, in: query, schema: { type: string, maxLength: 200 } }
        - { name: quantity, in: query, description: Units wanted., schema: { type: integer, minimum: 1, maximum: 1000000000, default: 1 } }
        - { name: currency, in: query, description: Of the totals., schema: { $ref: "#/components/schemas/Currency" } }
        - { name: country, in: query, description: "To deliver to, as in ISO 3166.", schema: { type: string } }
        - name: condition
          in: query
          description: By default new, unless `q` names a condition.
          schema: { enum: [new, used, refurbished, any] }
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
        - { name: format, in: query, description: A stream is always JSON., schema: { enum: [json, csv], default: json } }
      responses:
        "200":
          description: The result. As CSV, a row for each offer, each offer set aside and each retailer that did not answer.
          headers:
            X-Request-Id: { description: "The `search_id`, as in the logs.", schema: { type: string } }
          content:
            application/json: { schema: { $ref: "#/components/schemas/Result" } }
            text/csv: { schema: { type: string } }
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
            The `best` of an update may later be withdrawn.
          content:
            text/event-stream: { schema: { type: string } }
        "400": { $ref: "#/components/responses/BadParameter" }
        "401": { $ref: "#/components/responses/NoKey" }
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
                  retailers: { type: array, items: { $ref: "#/components/schemas/Retailer" } }
        "401": { $ref: "#/components/responses/NoKey" }
  /healthz:
    get:
      operationId: health
      summary: Whether the front end is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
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
      security: []
      responses:
        "200": { description: The text format., content: { text/plain: { schema: { type: string } } } }
  /openapi.yaml:
    get:
      operationId: description
      summary: This description
      security: []
      responses:
        "200": { description: OpenAPI 3.1., content: { application/yaml: { schema: { type: string } } } }
  /:
    get:
      operationId: page
      summary: The search page, or the site at `frontend.web_root`
      security: []
      responses:
        "200": { description: The page., content: { text/html: { schema: { type: string } } } }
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
                  needs_key: { type: boolean }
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
    TryLater:
      description: The key's rate limit is used up (429), or the service is overloaded or has no broker (503).
      headers:
        Retry-After: { description: Seconds., schema: { type: integer } }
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
    Caveat: { enum: [shipping_unknown, availability_unknown, from_price, identifier_ambiguous, stale, stale_rate] }
    Result:
      type: object
      required: [search_id, complete, elapsed_ms, deadline_ms, currency, quantity, best, offers, others, offer_count, other_count, retailers]
      properties:
        search_id: { type: string }
        complete: { type: boolean, description: Every retailer's status is `ok`. }
        elapsed_ms: { type: integer }
        deadline_ms: { type: integer }
        currency: { $ref: "#/components/schemas/Currency" }
        quantity: { type: integer }
        best: { oneOf: [{ $ref: "#/components/schemas/BuyableOffer" }, { type: "null" }] }
        offers: { type: array, description: Cheapest first., items: { $ref: "#/components/schemas/BuyableOffer" } }
        others:
          type: array
          description: Offers set aside, those nearest to winning first.
          items: { $ref: "#/components/schemas/Offer", required: [reason] }
        offer_count: { type: integer, description: Before `limit`. }
        other_count: { type: integer, description: Before `limit`. }
        retailers: { type: array, items: { $ref: "#/components/schemas/Report" } }
    BuyableOffer:
      $ref: "#/components/schemas/Offer"
      required: [price, order_quantity, goods, tax, shipping, rate, total, unit_price, match]
    Offer:
      type: object
      required: [retailer, id, product, title, availability, condition, observed_at, pack_size, caveats]
      properties:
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
        availability: { enum: [in_stock, out_of_stock, preorder, backorder, unknown] }
        condition: { enum: [new, used, refurbished, unknown] }
        stock: { type: integer }
        min_order: { type: integer }
        order_multiple: { type: integer }
        order_fee: { $ref: "#/components/schemas/Money", description: "Charged once, and part of `goods`." }
        observed_at: { type: string, format: date-time, description: When the source last confirmed the price. }
        price: { $ref: "#/components/schemas/Money", description: "Of one sales unit, after any sale and quantity break." }
        pack_size: { type: integer, description: Units in a sales unit. }
        order_quantity: { type: integer, description: Sales units to order. }
        goods: { $ref: "#/components/schemas/Money", description: After discount. }
        tax: { $ref: "#/components/schemas/MoneyOrNull", description: Null where none is added. }
        shipping: { $ref: "#/components/schemas/MoneyOrNull", description: Null where it is unknown. }
        rate:
          type: [object, "null"]
          description: From the offer's currency to the search's; null where they are the same.
          required: [value, date]
          properties:
            value: { $ref: "#/components/schemas/Decimal" }
            date: { type: [string, "null"], format: date, description: Null for a rate from `extra_rates`. }
        total: { $ref: "#/components/schemas/Money", description: "Goods, tax and shipping, converted and rounded once." }
        unit_price: { $ref: "#/components/schemas/Money", description: The total per unit received. }
        match: { enum: [identifier, title] }
        match_detail: { type: string, description: "Why it is, or is not, the product; for people to read." }
        caveats: { type: array, items: { $ref: "#/components/schemas/Caveat" } }
        reason:
          enum: [different_product, accessory, out_of_stock, not_yet_available, insufficient_stock, condition,
                 not_delivered, below_minimum_order, no_exchange_rate, suspect_price, caveat]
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
        age_s: { type: integer, description: How long the reply has been cached. }
        truncated: { type: boolean, description: The retailer had more candidates than it sent. }
        stale: { type: boolean, description: Its last refresh failed. }
    Retailer:
      type: object
      required: [name, workers, queued, state]
      properties:
        name: { type: string }
        workers: { type: integer }
        queued: { type: integer }
        state: { enum: [ready, no_worker, paused, stale] }
        last_error: { type: string }
        currency: { $ref: "#/components/schemas/Currency" }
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
